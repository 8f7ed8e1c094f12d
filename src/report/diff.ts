import { diffArrays } from "diff";
import type { CheckpointRecord } from "../evidence/schema.ts";

export interface DiffLine {
  sign: " " | "-" | "+";
  text: string;
}

const isLines = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((line) => typeof line === "string");

/** Whether expected and received are meant to be equal, so that their difference says something. */
const COMPARES =
  /^(toHaveLines|toHaveText|toMatchSnapshot|toHaveStyle|toHaveCursor|toHaveCount|toBe|toEqual|toStrictEqual)$/;

export const compares = ({ matcher }: Pick<CheckpointRecord, "matcher">) => COMPARES.test(matcher);

const LARGE = 8;

const reveal = (line: string) => line.replaceAll(" ", "·") || "⏎ (empty line)";

function toLines(value: unknown): string[] {
  if (isLines(value) && value.length) return value.map(reveal);
  return typeof value === "string" ? value.split("\n").map(reveal) : JSON.stringify(value ?? null, null, 2).split("\n");
}

/** Minus is expected and plus is received, with spaces and empty lines made visible. */
export function diffOf({
  matcher,
  expected,
  received,
}: Pick<CheckpointRecord, "matcher" | "expected" | "received">): DiffLine[] {
  const [wanted, got] = [toLines(expected), received === null ? ["(nothing)"] : toLines(received)];
  const lines = (sign: DiffLine["sign"], texts: string[]) => texts.map((text) => ({ sign, text }));
  if (COMPARES.test(matcher))
    return diffArrays(wanted, got).flatMap(({ added, removed, value }) => {
      if (added) return lines("+", value);
      return lines(removed ? "-" : " ", value);
    });
  // A large part is mostly margin and blank rows, which no search is about.
  const isLarge = isLines(received) && received.length > LARGE;
  const searched = isLarge
    ? received.filter((line) => line.trim()).map((line) => line.trim().replace(/ {3,}/g, "  "))
    : got;
  return [...lines("-", wanted), ...lines("+", searched)];
}

/** The call that would have passed. */
export function expectationToPaste({ matcher, received }: CheckpointRecord): string | undefined {
  return COMPARES.test(matcher) && matcher !== "toMatchSnapshot" && received
    ? `.${matcher}(${JSON.stringify(received)})`
    : undefined;
}
