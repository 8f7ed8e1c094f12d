import { appendFileSync } from "node:fs";
import { join, relative } from "node:path";
import { readRun } from "../evidence/read.ts";
import type { Problem } from "../evidence/schema.ts";
import { isCanary, toBugReport } from "./bug-report.ts";
import { toMarkdown } from "./markdown.ts";
import { allWarnings, type Merged, merge } from "./merge.ts";
import { changeLines, isMissed } from "./mutants.ts";
import { forAnnotation, forAnnotationProperty } from "./safe.ts";

function annotation(title: string, { message, source }: Problem, workspace: string, level = "error"): string {
  const place = source ? { file: relative(workspace, source.file), line: `${source.line}` } : {};
  const properties = Object.entries({ ...place, title }).map(
    ([key, value]) => `${key}=${forAnnotationProperty(value)}`,
  );
  return `::${level} ${properties.join(",")}::${forAnnotation(message)}\n`;
}

/** One for each scenario that made the run red. Under the other commands a failure may be the aim, so their conclusion stands for all. */
export function annotations({ status, summaries, sections }: Merged, workspace: string): string {
  if (status === "passed") return "";
  const plain = summaries.every(({ command }) => command === "run" || command === "smoke");
  const columns = plain ? sections.flatMap((section) => section.columns) : [];
  const found = columns.flatMap(({ title, results }) =>
    [...results.values()].flatMap(({ record: { name, status, error, source } }) =>
      error && status !== "known-bug"
        ? [annotation(`${name} on ${title}`, { ...error, source: error.source ?? source }, workspace)]
        : [],
    ),
  );
  const causes = [
    ...columns.flatMap(({ receipts }) => receipts.map(({ error }) => error?.message)),
    ...summaries.map(({ error, conclusion }) => error?.message ?? conclusion),
  ];
  return found.join("") || annotation("tuiproof", { message: causes.find(Boolean) ?? status }, workspace);
}

/** One at the line of each mutant that the scenarios missed. With `--min-score` they may be no error. */
function mutantAnnotations({ status, summaries }: Merged, workspace: string, root: string): string {
  const missed = summaries.flatMap(({ verdicts }) => verdicts).filter(isMissed);
  const annotated = missed.map((verdict) => {
    const source = { file: join(root, verdict.file ?? ""), line: verdict.line ?? 1, text: "" };
    const message = [verdict.detail, ...changeLines(verdict)].join("\n");
    const title = verdict.verdict === "survived" ? "A mutant survived" : "A mutant is not covered";
    return annotation(title, { message, source }, workspace, status === "passed" ? "warning" : "error");
  });
  return annotated.join("");
}

export function tellGithub(folder: string, root: string, stream: NodeJS.WriteStream): void {
  const { GITHUB_ACTIONS, GITHUB_WORKSPACE = process.cwd(), GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_ACTIONS !== "true") return;
  const merged = merge([readRun(folder)], false);
  stream.write(annotations(merged, GITHUB_WORKSPACE) + mutantAnnotations(merged, GITHUB_WORKSPACE, root));
  for (const { message, about } of allWarnings(merged)) {
    const problem = { message, source: about?.record.source };
    stream.write(annotation(about?.title ?? "tuiproof", problem, GITHUB_WORKSPACE, "warning"));
  }
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, (isCanary(merged) ? toBugReport : toMarkdown)(merged));
}
