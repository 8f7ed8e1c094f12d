// Which scenarios failed when each was last run, for `--last-failed`.
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import { readJson, sha256, writeJson } from "../base/files.ts";
import type { Settings } from "../config/settings.ts";
import { keyOf } from "./select.ts";
import { isRed, type Result, withoutBailed } from "./suite.ts";

function fileOf({ file, root }: Settings): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local/state");
  return join(state, "tuiproof/last-failed", `${sha256(file ?? root).slice(0, 16)}.json`);
}

export function readLastFailed(settings: Settings): Set<string> {
  const file = fileOf(settings);
  return new Set(existsSync(file) ? z.array(z.string()).catch([]).parse(readJson(file)) : []);
}

/** A scenario that was not selected this time stays as it was. One that is there twice must pass twice. */
export function saveLastFailed(settings: Settings, results: Result[]): void {
  const before = readLastFailed(settings);
  const ran = withoutBailed(results);
  const after = before.difference(new Set(ran.map(keyOf))).union(new Set(ran.filter(isRed).map(keyOf)));
  if (!after.symmetricDifference(before).size) return;
  mkdirSync(dirname(fileOf(settings)), { recursive: true });
  writeJson(fileOf(settings), [...after].sort());
}
