import { dirname, join } from "node:path";
import { readText } from "../base/files.ts";
import { FILES } from "../evidence/files.ts";
import { isPlain } from "../evidence/read.ts";
import { diffOf } from "./diff.ts";
import { headline, hostStateOf } from "./failure.ts";
import { allWarnings, evidenceOf, type Merged, type Result } from "./merge.ts";
import type { PageData, PageResult } from "./page/data.ts";
import { totals, verdictTable } from "./totals.ts";

function pageResult(result: Result, receiptIndex: number): PageResult {
  const { record, receipt, run } = result;
  const hasReplay = isPlain(run, receipt.host.name, record.folder, FILES.replay);
  return {
    record,
    receipt: receiptIndex,
    headline:
      headline(record) || (record.reason ? `Not run, as ${record.reason}. ${receipt.error?.message ?? ""}` : ""),
    hostState: hostStateOf(record),
    diffs: record.checkpoints.map((checkpoint) => (checkpoint.status === "failed" ? diffOf(checkpoint) : [])),
    replay: hasReplay
      ? Buffer.from(Bun.gzipSync(readText(join(evidenceOf(result), FILES.replay)))).toString("base64")
      : undefined,
  };
}

function pageData(merged: Merged): PageData {
  const { status, summaries, sections, gaps } = merged;
  const receipts = sections.flatMap(({ columns }) => columns.flatMap((column) => column.receipts));
  const [first] = summaries;
  return {
    title: `tuiproof ${[...new Set(summaries.map(({ command }) => command))].join(", ")}`,
    status: summaries.length === 1 && first?.status === "interrupted" ? first.status : status,
    totals: totals(receipts),
    notes: [
      ...summaries.flatMap(({ conclusion, error }) => conclusion ?? error?.message ?? []),
      ...gaps,
      ...allWarnings(merged).map(({ message, about }) => `Warning${about ? ` of ${about.title}` : ""}: ${message}`),
    ],
    verdicts: verdictTable(summaries.flatMap(({ verdicts }) => verdicts)),
    sections: sections.map(({ label, columns, scenarios }) => ({
      label,
      columns: columns.map(({ title }) => title),
      rows: scenarios.map((name) => ({
        name,
        results: columns.map(({ results }) => {
          const result = results.get(name);
          return result ? pageResult(result, receipts.indexOf(result.receipt)) : null;
        }),
      })),
    })),
    receipts: receipts.map(({ scenarios: _, ...facts }) => facts),
  };
}

const asset = (name: string) => readText(join(import.meta.dir, "page", name));

/** The page's own scripts are plain files that share one module scope, in this order. */
function pageScript(): string {
  const source = ["dom.ts", "replay.ts", "detail.ts", "main.ts"].map(asset).join("\n");
  return new Bun.Transpiler({ loader: "ts" }).transformSync(
    source.replace(/^import [^;]+;$/gm, "").replace(/^export /gm, ""),
  );
}

/** One file that needs nothing else. The data goes in as JSON, and the page makes only text nodes of it. */
export function toHtml(merged: Merged): string {
  const playerCss = Bun.resolveSync("asciinema-player/dist/bundle/asciinema-player.css", import.meta.dir);
  const script = (code: string) => code.replaceAll("</script", "<\\/script");
  const policy =
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:; font-src data:";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>tuiproof: ${merged.status}</title>
<style>${readText(playerCss)}</style>
<style>${asset("style.css")}</style>
</head>
<body>
<noscript>This report needs JavaScript. junit.xml and the receipts beside it have the same results.</noscript>
<script type="application/json" id="data">${JSON.stringify(pageData(merged)).replaceAll("<", "\\u003c")}</script>
<!-- asciinema-player, by Marcin Kulik and contributors, under the Apache License 2.0 -->
<script>${script(readText(join(dirname(playerCss), "asciinema-player.min.js")))}</script>
<script type="module">${script(pageScript())}</script>
</body>
</html>
`;
}
