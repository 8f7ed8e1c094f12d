// The files that `runtime.ts` keeps in a sandbox, one for each process or thread that runs the plugin.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Says that a plugin's tarball is not the author's own. It is plain data, so that it can go to a worker. */
export interface Instrumented {
  for: "coverage" | "mutants";
  mutant?: {
    name: string;
    slot: number;
    /** Past so many hits it is in an endless loop. */
    hitLimit: number;
    /** The longest that each checkpoint took on the unchanged plugin, by its name, and the longest body. Without it, no wait is cut short. */
    baseline?: { checkpointMs: Record<string, number>; bodyMs: number };
  };
}

/** The slot that counts what the plugin is waiting for. */
export const PENDING = 0;

const folderIn = (sandbox: string) => join(sandbox, "counts");

/** Gives the variables that switch the runtime on. */
export function startCounting(sandbox: string, { mutant }: Instrumented): Record<string, string> {
  mkdirSync(folderIn(sandbox), { recursive: true });
  return {
    TUIPROOF_COUNTS: folderIn(sandbox),
    ...(mutant && { TUIPROOF_MUTANT: `${mutant.slot}:${mutant.hitLimit}` }),
  };
}

/** By slot, summed over the files. */
export function readCounts(sandbox: string): number[] {
  const folder = folderIn(sandbox);
  const counts: number[] = [];
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const bytes = readFileSync(join(folder, name));
    for (let slot = 0; slot < bytes.length >> 2; slot++)
      counts[slot] = (counts[slot] ?? 0) + bytes.readUInt32LE(slot * 4);
  }
  return counts;
}
