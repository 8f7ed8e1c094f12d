import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import type { PluginConfig } from "../../types/config.js";
import { Fault } from "../base/errors.ts";
import { canonical } from "../base/files.ts";
import type { Settings } from "../config/settings.ts";
import { checkoutOf } from "../sandbox/location.ts";

/** The plugin's config, for a command that needs its source. */
export function sourcePlugin({ plugin, root }: Settings, command: string): PluginConfig & { path: string } {
  if (!plugin || plugin.tarball)
    throw new Fault(
      `${command} needs the plugin's source, but the config has ${plugin ? "a ready tarball" : "plugin: false"}.`,
    );
  return { ...plugin, path: canonical(resolve(root, plugin.path ?? ".")) };
}

/**
 * Copies the plugin's folder under `into`, so that a build or a mutation leaves the author's tree alone.
 * Its dependencies, and the rest of its checkout, which a build may read, are linked.
 */
export function copyPlugin(source: string, into: string): string {
  let [from, to] = [checkoutOf(source), into];
  for (const step of relative(from, source).split(sep).filter(Boolean)) {
    mkdirSync(to, { recursive: true });
    for (const name of readdirSync(from))
      if (name !== step && name !== ".git") symlinkSync(join(from, name), join(to, name));
    [from, to] = [join(from, step), join(to, step)];
  }
  cpSync(source, to, {
    recursive: true,
    verbatimSymlinks: true,
    filter(path, target) {
      if (basename(path) === "node_modules") symlinkSync(path, target);
      return path === source || !["node_modules", ".git"].includes(basename(path));
    },
  });
  return to;
}
