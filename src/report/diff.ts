import { diffArrays } from "../../vendor/diff.js";
import { count } from "../base/text.ts";
import { isDenial, lacksSnapshot } from "../evidence/fold.ts";
import type { CheckpointRecord, Verdict } from "../evidence/schema.ts";

export interface DiffLine {
  /** A line with none is a remark of ours. */
  sign: " " | "-" | "+" | "";
  text: string;
}

type Compared = Pick<CheckpointRecord, "matcher" | "expected" | "received">;

const isLines = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((line) => typeof line === "string");

/** Whether expected and received are meant to be equal, so that their difference says something. */
const COMPARES =
  /^(toHaveLines|toHaveText|toMatchSnapshot|toHaveStyle|toHaveCursor|toHaveCount|toBe|toEqual|toStrictEqual)$/;

export const compares = ({ matcher }: Pick<CheckpointRecord, "matcher">) => COMPARES.test(matcher.replace("not.", ""));

const LARGE = 8;
/** The equal lines that stay on each side of a change. */
const CONTEXT = 2;
/** Past so many changes, the search for equal lines takes too long to be worth it. */
const MOST_EDITS = 2000;

const reveal = (line: string) => line.replaceAll(" ", "·") || "⏎ (empty line)";
const signed = (sign: DiffLine["sign"], texts: string[]) => texts.map((text) => ({ sign, text }));
const remark = (text: string) => signed("", [text]);

function toLines(value: unknown): string[] {
  if (isLines(value) && value.length) return value.map(reveal);
  return typeof value === "string" ? value.split("\n").map(reveal) : JSON.stringify(value ?? null, null, 2).split("\n");
}

/** Minus is before and plus is after. A long stretch that is equal is folded. */
export function foldedDiff(before: string[], after: string[]): DiffLine[] {
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!changes) return [...signed("-", before), ...signed("+", after)];
  return changes.flatMap(({ added, removed, value }, index) => {
    if (added || removed) return signed(added ? "+" : "-", value);
    const head = index === 0 && changes.length > 1 ? 0 : CONTEXT;
    const tail = index === changes.length - 1 ? 0 : CONTEXT;
    const folded = value.length - head - tail;
    if (folded < 3) return signed(" ", value);
    return [
      ...signed(" ", value.slice(0, head)),
      ...remark(`⋯ ${count(folded, "equal line")}`),
      ...signed(" ", value.slice(head + folded)),
    ];
  });
}

function receivedLines(checkpoint: Compared): string[] {
  const { received } = checkpoint;
  if (received === null) return ["(nothing could be read)"];
  if (compares(checkpoint) || !isLines(received) || received.length <= LARGE) return toLines(received);
  // A large part is mostly margin and blank rows, which no search is about.
  return received.filter((line) => line.trim()).map((line) => line.trim().replace(/ {3,}/g, "  "));
}

/** Such as "It should not contain text". */
function demandOf(checkpoint: Compared): string {
  const { matcher } = checkpoint;
  const words = matcher.replace(/^(not\.)?to/, "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return `It should${matcher.startsWith("not.") ? " not" : ""}${compares(checkpoint) ? " be" : words}`;
}

/** What a checkpoint asks for. */
export function expectationOf(checkpoint: Compared): DiffLine[] {
  const { matcher, expected } = checkpoint;
  if (matcher.endsWith("toBeVisible") || expected === null) return remark(`${demandOf(checkpoint)} (${matcher}).`);
  return [...remark(`${demandOf(checkpoint)} (${matcher}):`), ...signed(" ", toLines(expected))];
}

/** Why a checkpoint fails, with spaces and empty lines made visible. Minus is expected, and plus is received. */
export function diffOf(checkpoint: Compared): DiffLine[] {
  const { matcher, expected, received } = checkpoint;
  const got = signed("+", receivedLines(checkpoint));
  if (lacksSnapshot(checkpoint)) return [...remark("No snapshot has been saved. It reads:"), ...got];
  if (isDenial(checkpoint) || matcher === "not.toBeVisible") {
    if (Bun.deepEquals(expected, received)) return [...expectationOf(checkpoint), ...remark("But it is.")];
    return [...expectationOf(checkpoint), ...remark("But it reads:"), ...got];
  }
  const legend = remark(`- Expected (${matcher})  + Received`);
  if (compares(checkpoint)) return [...legend, ...foldedDiff(toLines(expected), receivedLines(checkpoint))];
  return [...legend, ...signed("-", toLines(expected)), ...got];
}

/** The call that would have passed. */
export function expectationToPaste({ matcher, received }: CheckpointRecord): string | undefined {
  return COMPARES.test(matcher) && matcher !== "toMatchSnapshot" && received
    ? `.${matcher}(${JSON.stringify(received)})`
    : undefined;
}

/** What a mutant changes, at its line. */
export function mutationOf({ file, line, change }: Verdict): DiffLine[] | undefined {
  return change && [...remark(`${file}:${line}`), ...foldedDiff(change.before.split("\n"), change.after.split("\n"))];
}
