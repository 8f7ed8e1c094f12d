// Temporary run directories are kept for their evidence, but only the latest few of each project.
import { lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readJson, remove, writeJson } from "../base/files.ts";
import { z } from "../base/zod.ts";
import { lookUp } from "../process/table.ts";

export const RUN_PREFIX = "tuiproof-";
const KEPT = 5;
const MARK = ".temporary";

/** It names its own folder, so that a run which was moved or copied is no longer taken for a temporary one. */
const Mark = z.object({ folder: z.string(), project: z.string(), pid: z.int(), start: z.string(), madeAt: z.number() });

function markOf(folder: string): z.infer<typeof Mark> | undefined {
  try {
    const stat = lstatSync(folder);
    if (!stat.isDirectory() || stat.uid !== process.getuid?.()) return undefined;
    const mark = Mark.parse(readJson(join(folder, MARK)));
    return mark.folder === folder ? mark : undefined;
  } catch {
    return undefined; // It is not ours, or another run has just removed it.
  }
}

/** Marks a new temporary run directory, and removes the project's oldest beside it. */
export function replaceOldRuns(folder: string, project: string): void {
  const start = lookUp(process.pid)?.start;
  writeJson(join(folder, MARK), { folder, project, pid: process.pid, start, madeAt: Date.now() });
  const siblings = readdirSync(dirname(folder)).filter((name) => name.startsWith(RUN_PREFIX));
  const old = siblings
    .flatMap((name) => markOf(join(dirname(folder), name)) ?? [])
    .filter((mark) => mark.project === project)
    .sort((a, b) => b.madeAt - a.madeAt)
    .slice(KEPT);
  for (const mark of old.filter(({ pid, start }) => lookUp(pid)?.start !== start)) {
    try {
      remove(mark.folder);
    } catch {
      // An old run that will not go is no reason to refuse a new one.
    }
  }
}
