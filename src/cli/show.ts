import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { Fault } from "../base/errors.ts";
import { readText, writeAtomic } from "../base/files.ts";
import { readRun } from "../evidence/read.ts";
import { openInBrowser } from "../process/browser.ts";
import { Output } from "../report/output.ts";
import { readLatestRun } from "./latest-run.ts";

function folderOf(given: string | undefined): string {
  if (given) return resolve(basename(given) === "report.html" ? dirname(given) : given);
  const latest = readLatestRun();
  if (!latest) throw new Fault("No run has been made here yet. Run tuiproof run, or give a run directory.");
  if (!existsSync(latest)) throw new Fault(`The latest run, ${latest}, is gone. Run again, or give a run directory.`);
  return latest;
}

/** A run that has no page, or an older one, gets today's in a folder of its own: what was stored is not changed. */
async function pageOf(folder: string): Promise<string> {
  const { isCurrentPage, toHtml } = await import("../report/html.ts");
  const own = join(folder, "report.html");
  const isMerged = !existsSync(join(folder, "summary.json"));
  if (existsSync(own) && (isMerged || (await isCurrentPage(readText(own))))) return own;
  const { merge } = await import("../report/merge.ts");
  const html = await toHtml(merge([readRun(folder)], false));
  const fresh = join(mkdtempSync(join(tmpdir(), "tuiproof-show-")), "report.html");
  writeAtomic(fresh, html);
  return fresh;
}

async function show(given: string | undefined): Promise<void> {
  const page = await pageOf(folderOf(given));
  const output = new Output();
  output.print(`Report: ${page}`);
  if (!openInBrowser(page)) output.print("There is no browser to open it with. Set BROWSER, or open it yourself.");
}

export function addShow(program: Command): void {
  program
    .command("show")
    .description("open a run's report in the browser")
    .argument("[run]", "a run directory, or an export of one; the default is this project's latest")
    .action(show);
}
