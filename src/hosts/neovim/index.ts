import type { Host, OutputFence } from "../../../types/host.js";
import { stampOf } from "../../provision/tree.ts";
import { EDITING_KEYS, type Exploring } from "../exploring.ts";
import type { HostKind } from "../kind.ts";
import { prepare } from "./launch.ts";
import { trees } from "./releases.ts";
import { isRuntimeFile } from "./runtime.ts";
import { PARTS } from "./screen.ts";

/** `probes/fence.lua` answers it. */
const outputFence: OutputFence = {
  available: ({ alternateScreen }) => alternateScreen,
  request: (_, serial) => `\x1b]7770;${serial}\x07`,
  answer: /\x1b\]7771;(?<serial>\d+)\x07/,
  drawsInStep: true,
};

const host: Host = {
  kind: "neovim",
  title: "Neovim",
  executable: "nvim",
  parseVersion: (output) => /^NVIM v(\d+\.\d+\.\d+(-[\w.-]+)?)/m.exec(output)?.[1],
  pack: "git",
  defaults: { api: true },
  prepare,
  parts: PARTS,
  editor: { part: "window", keys: "i" },
  outputFence,
  exitKeys: "<Esc><Esc>:qall!<CR>",
  writesInPlugin: /^(doc\/tags(-\w\w)?$|\.git\/)/,
  reservedEnv: /^(NVIM(_APPNAME|_LISTEN_ADDRESS)?|VIMINIT|XDG_(CONFIG|DATA)_DIRS)$/,
};

/** Text is commands too, in normal mode. So there is no g, q, z, K, Q or Z, and no mark that opens a command line. */
const exploring: Exploring = {
  keys: [...EDITING_KEYS, "<Space>", ..."iaoAOhjklwbe0$xdpuvV"],
  characters: "abdehijklopuwx  ,-_é日🙂",
  editor: "window",
  emptyKeys: "<Esc><Esc>ggdG",
  unsafeParts: ["cmdline"],
  refused: [
    [/<([a-z]-)*cr>|<c-[jmr]>/, "run a command line"],
    [/[:!@=Q]|<c-\\>/, "open a command line"],
    [/K|gx|(?<!g)g$/, "run a program"],
    [/Z|<c-z>/, "end or suspend Neovim"],
  ],
};

const FIRST_BODY = `  await app.keys("ihello<Esc>");
  await expect(app.part("window"), "typed").toHaveLines(["hello"]);`;

export const neovim: HostKind = {
  host,
  pins: { neovim: "0.12.2" },
  claims: (_, paths) => paths.some(isRuntimeFile),
  survey: () => ({ pins: ["neovim"], worksIn: "the screen", firstBody: FIRST_BODY }),
  exploring,
  form: "tree",
  trees,
  packages: () => [],
  sources: (version, platform) => trees(platform)[version]?.map(stampOf) ?? [],
};
