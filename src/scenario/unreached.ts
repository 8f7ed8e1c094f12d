import { existsSync } from "node:fs";
import { readText } from "../base/files.ts";
import type { ScenarioRecord, SourceLine } from "../evidence/schema.ts";
import { lastLineOf } from "./source.ts";

const EXPECT = /(?<![\w$])expect(\.poll)?\(/g;

const depthOf = (line: string) => line.search(/\S/);

/** The rest of the scenario's own statement or, in a helper, of the block. */
function linesAfter({ file, line }: SourceLine, declared: SourceLine | undefined): number[] {
  const lines = existsSync(file) ? readText(file).split("\n") : [];
  const ownEnd = declared?.file === file && declared.line <= line ? lastLineOf(lines, declared.line, file) : 0;
  const depth = depthOf(lines[line - 1] ?? "");
  const blockEnd = lines.findIndex((text, index) => index >= line && text.trim() && depthOf(text) < Math.max(depth, 1));
  const end = ownEnd >= line ? ownEnd : Math.max(blockEnd, line);
  const checks = (number: number) => {
    const code = lines[number - 1]?.replace(/^\s*(\/\/|\/?\*).*/, "") ?? "";
    return code.match(EXPECT)?.length ?? 0;
  };
  return Array.from({ length: end - line + 1 }, (_, index) => line + index).flatMap((number) =>
    Array<number>(checks(number)).fill(number),
  );
}

/** The lines of the checks that a failure kept a scenario from. They are read from its source, since they never ran. */
export function unreachedLines({ error, source, checkpoints }: ScenarioRecord): number[] {
  const at = error?.source;
  if (!at) return [];
  const lines = linesAfter(at, source);
  const ranThere = checkpoints.filter((one) => one.source?.file === at.file && one.source.line === at.line).length;
  const reached = Math.max(ranThere, error.assertion === "expect" ? 1 : 0);
  return lines.filter((line, index) => line > at.line || index >= reached);
}
