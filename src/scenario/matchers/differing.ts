// Which cells of a part are not as expected, for the marks on a failure's screen.

import type { Area, Cell, Span } from "../../../types/screen.js";
import { diffArrays } from "../../../vendor/diff.js";
import { rowText } from "../../terminal/area.ts";

const graphemes = new Intl.Segmenter();

/** Columns of one row as spans, with neighbours joined. */
export function spansAt(row: number, cols: number[]): Area {
  const spans: Area = [];
  for (const col of cols) {
    const last = spans.at(-1);
    if (last && col <= last.to) last.to = Math.max(last.to, col + 1);
    else spans.push({ row, from: col, to: col + 1 });
  }
  return spans;
}

/** Text that is missing is marked where it would be. */
function inRow(cells: Cell[], { row, from }: Span, expected: string): Area {
  const end = cells.findLastIndex(({ text }) => text !== " ") + 1;
  const shown = cells.slice(0, end).flatMap(({ text }, col) => (text ? { text, col } : []));
  const wanted = [...graphemes.segment(expected)].map(({ segment }) => segment);
  if (wanted.length === shown.length) {
    const changed = shown.flatMap(({ text, col }, index) => {
      if (text === wanted[index]) return [];
      return cells[col + 1]?.text === "" ? [col, col + 1] : [col];
    });
    return spansAt(
      row,
      changed.map((col) => from + col),
    );
  }
  const changes = diffArrays(
    wanted,
    shown.map(({ text }) => text),
  );
  const cols: number[] = [];
  let at = 0;
  for (const [index, { added, removed, value }] of changes.entries()) {
    const start = shown[at]?.col ?? end;
    if (!removed) at += value.length;
    const missing = start === end ? Math.min(Bun.stringWidth(value.join("")), cells.length - end) : 1;
    if (added) for (let col = start; col < (shown[at]?.col ?? end); col++) cols.push(col);
    else if (removed && !changes[index + 1]?.added)
      for (let col = start; col < start + Math.max(missing, 1); col++) cols.push(col);
  }
  return spansAt(
    row,
    cols.map((col) => from + col),
  );
}

/** For each line, the expected one that it stands in place of. A line too many does not shift those below it. */
function counterparts(expected: string[], received: string[]): string[] {
  if (expected.length === received.length) return expected;
  let replaced: string[] = [];
  return diffArrays(expected, received).flatMap(({ added, removed, value }) => {
    const others = added ? value.map((_, index) => replaced[index] ?? "") : value;
    replaced = removed ? value : [];
    return removed ? [] : others;
  });
}

/** `rows` has the cells of each span of the area. */
export function differingText(rows: Cell[][], area: Area, expected: string[]): Area {
  const wanted = counterparts(expected, rows.map(rowText));
  return area.flatMap((span, index) => inRow(rows[index] ?? [], span, wanted[index] ?? ""));
}
