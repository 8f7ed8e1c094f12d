import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { readText } from "../base/files.ts";
import type { Settings } from "./settings.ts";

export interface Override {
  /** The variable and where it was set, for messages. */
  origin: string;
  /** Empty when the variable is. */
  path: string;
}

export const overrideVariable = (envPrefix: string, host: string) =>
  `${envPrefix}_${host.toUpperCase().replace(/\W/g, "_")}_BIN`;

/** The binary that the environment names for a host, or else the project's `.env` does. CI never reads that file. */
export function findOverride({ root, envPrefix }: Settings, host: string, env = process.env): Override | undefined {
  const name = overrideVariable(envPrefix, host);
  const given = env[name];
  if (given !== undefined) return { origin: name, path: given && resolve(root, given) };
  const file = join(root, ".env");
  if (env.CI || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const saved = (parseEnv(readText(file)) as Record<string, string | undefined>)[name];
  return saved === undefined ? undefined : { origin: `${name} (from .env)`, path: saved && resolve(root, saved) };
}
