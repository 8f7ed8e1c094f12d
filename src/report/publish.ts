import { join } from "node:path";
import { writeAtomic } from "../base/files.ts";
import { everyRun, readRun } from "../evidence/read.ts";
import { toHtml } from "./html.ts";
import { toJunit } from "./junit.ts";
import { type Merged, merge } from "./merge.ts";

export async function publishMerged(merged: Merged, folder: string): Promise<void> {
  writeAtomic(join(folder, "junit.xml"), toJunit(merged));
  writeAtomic(join(folder, "report.html"), await toHtml(merged));
}

/** Writes the reports of a finished run and of each run under it, from their own files. */
export async function publishRun(folder: string): Promise<void> {
  for (const run of everyRun(readRun(folder))) await publishMerged(merge([run], false), run.folder);
}
