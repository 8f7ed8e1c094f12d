import { resolve } from "node:path";
import type { Command } from "commander";
import { count } from "../base/text.ts";
import { readRun } from "../evidence/read.ts";
import { exportRun } from "../report/export.ts";
import { Output } from "../report/output.ts";
import { claimFolder } from "../sandbox/location.ts";

export function addExport(program: Command): void {
  program
    .command("export")
    .description("copy out what is safe to upload: never work/ or a log of the host or the plugin")
    .argument("<run>", "a run directory")
    .requiredOption("--out <dir>", "new or empty")
    .action((folder: string, { out }: { out: string }) => {
      const run = readRun(resolve(folder));
      claimFolder(resolve(out));
      new Output().print(`Copied ${count(exportRun(run, resolve(out)), "file")} to ${resolve(out)}`);
    });
}
