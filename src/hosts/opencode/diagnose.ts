import { posix } from "node:path";
import type { PackedPlugin } from "../../../types/host.js";
import { notPacked } from "../../plugin/diagnose.ts";
import { tableOf } from "../../plugin/manifest.ts";
import { generation } from "./releases.ts";

/** Follows the conditions of an export to a path. */
function target(value: unknown): string | undefined {
  if (typeof value === "string" || !value) return value ? posix.normalize(value as string) : undefined;
  const conditions = value as Record<string, unknown>;
  return target(conditions.bun ?? conditions.import ?? conditions.default);
}

export function diagnose(plugin: PackedPlugin, error: string, version: string): string | undefined {
  const entry = target(tableOf(plugin.manifest, "exports")["./tui"]);
  if (!entry) return 'Its package.json has no "./tui" in "exports", so the host finds no TUI plugin in it.';
  if (!(entry in plugin.files)) return `Its "./tui" export names ${notPacked(plugin, entry)}`;
  if (/must default export|after the load stage/.test(error)) {
    return generation(version) === 1
      ? "Its default export has no tui(). v1 needs { id, tui }; { id, setup } is the shape for v2."
      : "Its default export has no id or no setup(). v2 needs { id, setup }; { id, tui } is the shape for v1.";
  }
  if (/@opentui\/solid/.test(error) && /\.[jt]sx\b/.test(error)) {
    return "The host compiles JSX only outside node_modules. Compile it with babel-preset-solid before packing.";
  }
  if (/failed to initialize|^setup failed/.test(error))
    return `It threw in set-up, in ${generation(version) === 1 ? "tui()" : "setup()"}.`;
  return undefined;
}
