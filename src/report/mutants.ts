// Automatic mutants come by the hundred, so only those that ask something of the author are shown in full.
import { count } from "../base/text.ts";
import type { Verdict } from "../evidence/schema.ts";
import type { Line } from "./output.ts";

const MOST_LINES = 6;
const MARKS: Record<string, Required<Pick<Line, "text" | "tone">>> = {
  killed: { text: "✓", tone: "green" },
  survived: { text: "✗", tone: "red" },
  error: { text: "!", tone: "red" },
};

export const placeOf = ({ file, line, mutator }: Verdict) => `${file}:${line} ${mutator}`;

export const isMissed = ({ verdict }: Verdict) => verdict === "survived" || verdict === "not-covered";

/** Its lines before and after, each with its sign. */
export function changeLines({ change }: Verdict): string[] {
  const signed = (sign: string, text = "") => {
    const lines = text.split("\n");
    return [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ["…"] : [])].map(
      (line) => `${sign} ${line}`,
    );
  };
  return [...signed("-", change?.before), ...signed("+", change?.after)];
}

export function progressLines(verdict: Verdict, done: number, total: number): Line[] {
  const mark = MARKS[verdict.verdict];
  const how = verdict.verdict === "survived" ? "" : ` ${verdict.detail ?? ""}`;
  return mark
    ? [{ ...mark, text: `  ${mark.text} ${done}/${total} ${placeOf(verdict)}: ${verdict.verdict}.${how}` }]
    : [];
}

export function missedLines(verdicts: Verdict[]): (Line | string)[] {
  const of = (wanted: string) => verdicts.filter(({ verdict }) => verdict === wanted);
  const survivors = of("survived").flatMap((verdict): (Line | string)[] => [
    "",
    { text: `${placeOf(verdict)} survived. ${verdict.detail}`, tone: "bold" },
    ...changeLines(verdict).map((text): Line => ({ text: `  ${text}`, tone: text.startsWith("-") ? "red" : "green" })),
  ]);
  const unreached = [...Map.groupBy(of("not-covered"), ({ file }) => file)].map(([file, own]) => {
    const lines = [...new Set(own.map(({ line }) => line))].join(", ");
    return `${file}: no scenario reaches ${count(own.length, "mutant")}, at ${lines}`;
  });
  const [first] = of("survived");
  const advice = `If one changes nothing that a user could see, say so above its line: // Stryker disable next-line ${first?.mutator}: why`;
  return [...survivors, ...(first ? ["", advice] : []), ...(unreached.length ? ["", ...unreached] : [])];
}
