import { clip } from "../base/text.ts";
import { allWarnings, type Merged, type Section } from "./merge.ts";
import { forMarkdown } from "./safe.ts";
import { verdictTable } from "./totals.ts";

const WORDS = {
  passed: "✅ passed",
  failed: "❌ failed",
  "known-bug": "🐞 known bug",
  error: "⚠️ error",
  skipped: "skipped",
  "not-run": "⛔ not run",
};

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map(forMarkdown).join(" | ")} |`;
  return [line(head), `|${" --- |".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function grid({ columns, scenarios }: Section): string[] {
  const cell = (status: keyof typeof WORDS | undefined) => (status ? WORDS[status] : "");
  const rows = scenarios.map((name) => [name, ...columns.map(({ results }) => cell(results.get(name)?.record.status))]);
  const problems = columns.flatMap(({ title, results }) =>
    [...results.values()].flatMap(({ record }) =>
      record.error && record.status !== "known-bug"
        ? [`- ${forMarkdown(`${record.name} on ${title}: ${clip(record.error.message, 500)}`)}`]
        : [],
    ),
  );
  return [table(["Scenario", ...columns.map(({ title }) => title)], rows), problems.join("\n")];
}

/** For a pull request or a job summary. */
export function toMarkdown(merged: Merged): string {
  const { status, summaries, sections, gaps } = merged;
  const { head, rows } = verdictTable(summaries.flatMap(({ verdicts }) => verdicts));
  const notes = [...summaries.flatMap(({ conclusion, error }) => conclusion ?? error?.message ?? []), ...gaps];
  const blocks = [
    `### tuiproof: ${WORDS[status]}`,
    notes.map((note) => `- ${forMarkdown(note)}`).join("\n"),
    rows.length ? table(head, rows) : "",
    ...sections.filter(({ label }) => !label).flatMap(grid),
    allWarnings(merged)
      .map(({ message, about }) => `- ⚠️ ${forMarkdown(clip(about ? `${about.title}: ${message}` : message, 500))}`)
      .join("\n"),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
