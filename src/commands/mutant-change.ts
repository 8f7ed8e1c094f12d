import type { Verdict } from "../evidence/schema.ts";

/** Where two texts of a file differ, as the whole lines of each. */
export function changeOf(original: string, mutated: string): Required<Pick<Verdict, "line" | "change">> {
  const [before, after] = [original, mutated].map((text) => text.split(/\r?\n/)) as [string[], string[]];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest - 1 && before[head] === after[head]) head++;
  while (head + tail < shortest - 1 && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middleOf = (lines: string[]) => lines.slice(head, lines.length - tail).join("\n");
  return { line: head + 1, change: { before: middleOf(before), after: middleOf(after) } };
}
