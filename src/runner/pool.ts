import { mkdirSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { dirname, join } from "node:path";
import { readJson, sha256, writeJson } from "../base/files.ts";
import { cacheFolder } from "../provision/store.ts";
import { keyOf, type Planned } from "./select.ts";

/** A host with its worker and driver stays under this. */
const BYTES_PER_JOB = 1.5 * 1024 ** 3;

export const autoJobs = (cores = availableParallelism(), memory = totalmem()) =>
  Math.max(1, Math.min(cores, Math.floor(memory / BYTES_PER_JOB)));

/** Works through the items in order, so many at once. After an error no more are begun, and the rest are awaited. */
export async function inParallel<T>(items: T[], jobs: number, work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.toReversed();
  const errors: unknown[] = [];
  const drain = async () => {
    for (let item = queue.pop(); item !== undefined && !errors.length; item = queue.pop())
      await work(item).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: Math.min(jobs, items.length) }, drain));
  if (errors.length) throw errors[0];
}

type Durations = Record<string, number>;

/** One that has never been timed may be the longest. */
export const longestFirst = <T extends Planned>(planned: T[], durations: Durations) =>
  planned.toSorted(
    (a, b) => (durations[keyOf(b)] ?? Number.MAX_SAFE_INTEGER) - (durations[keyOf(a)] ?? Number.MAX_SAFE_INTEGER),
  );

const durationsFile = (root: string) => join(cacheFolder(), "durations", `${sha256(root).slice(0, 16)}.json`);

// Durations only order the work, so a cache that cannot be read or written costs nothing but time.
export function readDurations(root: string): Durations {
  try {
    return { ...(readJson(durationsFile(root)) as Durations) };
  } catch {
    return {};
  }
}

export function saveDurations(root: string, durations: Durations): void {
  try {
    mkdirSync(dirname(durationsFile(root)), { recursive: true });
    writeJson(durationsFile(root), durations);
  } catch {}
}
