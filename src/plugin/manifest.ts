import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Manifest } from "../../types/host.js";
import { Fault } from "../base/errors.ts";
import { readJson } from "../base/files.ts";

const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;

export function checkManifest(json: unknown, where: string): Manifest {
  const { name, version } = (json ?? {}) as Partial<Manifest>;
  if (typeof name !== "string" || !PACKAGE_NAME.test(name)) throw new Fault(`${where} needs a valid "name".`);
  if (typeof version !== "string" || !version) throw new Fault(`${where} needs a "version".`);
  return json as Manifest;
}

export const hasManifest = (folder: string) => existsSync(join(folder, "package.json"));

export function readManifest(folder: string): Manifest {
  const path = join(folder, "package.json");
  if (!existsSync(path)) throw new Fault(`${folder} has no package.json, so it is not a plugin's folder.`);
  return checkManifest(readJson(path), path);
}

/** A table of the manifest, such as `dependencies`; empty when it has none. */
export function tableOf(manifest: Manifest, key: string): Record<string, unknown> {
  const value = manifest[key];
  return value && typeof value === "object" ? (value as Record<string, unknown>) : {};
}

/** Tools that set up git hooks, which is the other common use of `prepare`. */
const HOOKS_ONLY =
  /^\s*(npx |bunx |pnpm (exec |dlx )?)?(husky|lefthook|simple-git-hooks|git config)\b[^&;|]*(\|\| *(true|:|exit 0))?\s*$/;

/** The script by which a package is most likely built before it is published. */
export function buildScriptOf(manifest: Manifest): string | undefined {
  const scripts = tableOf(manifest, "scripts");
  const names = ["build", "prepack", "prepare", "prepublishOnly", "prepublish"];
  return names.find((name) => name in scripts && !HOOKS_ONLY.test(String(scripts[name])));
}

export const dependsOn = (manifest: Manifest, name: string) =>
  ["dependencies", "peerDependencies", "devDependencies"].some((key) => name in tableOf(manifest, key));
