// A scenario's `hostConfig`.

import { checker, strict } from "../../base/checking.ts";
import { z } from "../../base/zod.ts";

const Settings = strict({
  init: z.string(),
  "init.lua": z.string(),
  install: z.enum(["pack", "vim.pack"]),
  main: z.string().min(1),
  args: z.array(z.string()),
}).partial();

export type Settings = Omit<z.infer<typeof Settings>, "init.lua">;

export function settingsOf(hostConfig: Record<string, unknown>): Settings {
  const { "init.lua": init, ...settings } = checker(Settings)(hostConfig, "Neovim's hostConfig");
  return { init, ...settings };
}
