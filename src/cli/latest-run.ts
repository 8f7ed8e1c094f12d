// Which run `show` opens: the last one that was begun in the project of the working directory.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { readJson, writeJson } from "../base/files.ts";
import { stateFile } from "../base/state.ts";
import { findConfig } from "../config/settings.ts";

const file = () => stateFile("latest-run", findConfig() ?? process.cwd());

export function saveLatestRun(folder: string): void {
  try {
    mkdirSync(dirname(file()), { recursive: true });
    writeJson(file(), folder);
  } catch {
    // A home that cannot be written, as in a container, is no fault of the run, whose path has been printed.
  }
}

export const readLatestRun = () => (existsSync(file()) ? `${readJson(file())}` : undefined);
