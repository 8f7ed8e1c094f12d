// Which scenarios failed when each was last run, for `--last-failed`.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { readJson, writeJson } from "../base/files.ts";
import { stateFile } from "../base/state.ts";
import { z } from "../base/zod.ts";
import type { Settings } from "../config/settings.ts";
import { keyOf } from "./select.ts";
import { isRed, type Result, withoutBailed } from "./suite.ts";

const fileOf = ({ file, root }: Settings) => stateFile("last-failed", file ?? root);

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
