import { resolve } from "node:path";
import type { Command } from "commander";
import { Fault } from "../base/errors.ts";
import { readRun } from "../evidence/read.ts";
import { EXIT_CODES } from "../evidence/status.ts";
import { coverageTable } from "../report/coverage.ts";
import { Output, table, toneOf } from "../report/output.ts";
import { mergedTotals } from "../report/totals.ts";
import { claimFolder } from "../sandbox/location.ts";
import { saveLatestRun } from "./latest-run.ts";

async function report(folders: string[], { out, markdown }: { out?: string; markdown?: boolean }): Promise<void> {
  if (!out && !markdown) throw new Fault("report needs --out DIR, --markdown, or both.");
  const { merge } = await import("../report/merge.ts");
  const merged = merge([...new Set(folders.map((folder) => resolve(folder)))].map(readRun));
  if (out) {
    claimFolder(resolve(out));
    await (await import("../report/publish.ts")).publishMerged(merged, resolve(out));
    saveLatestRun(resolve(out));
  }
  if (markdown) process.stdout.write((await import("../report/markdown.ts")).toMarkdown(merged));
  else {
    const { head = [], rows = [] } = merged.coverage ? coverageTable(merged.coverage) : {};
    new Output().print(
      ...(rows.length ? table(head, rows) : []),
      ...merged.gaps.map((text) => ({ text, tone: "red" as const })),
      { text: `${merged.status}. ${mergedTotals(merged)}.`, tone: toneOf(merged.status) },
      `Report: ${resolve(out ?? "", "report.html")}`,
    );
  }
  process.exitCode = EXIT_CODES[merged.status];
}

export function addReport(program: Command): void {
  program
    .command("report")
    .description("merge runs from a matrix or from shards")
    .argument("<runs...>", "run directories, or exports of them")
    .option("--out <dir>", "where to write report.html and junit.xml: new or empty")
    .option("--markdown", "print the table for a pull request")
    .action(report);
}
