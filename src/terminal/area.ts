// Pure geometry over a screen. Columns are display cells.
import type { Area, Cell, Screen, Span } from "../../types/screen.js";

export function rowText(cells: Cell[]): string {
  const end = cells.findLastIndex(({ text }) => text !== " ") + 1;
  return cells.slice(0, end).reduce((line, { text }) => line + text, "");
}

export function cellsOf(screen: Screen, { row, from, to, foreign }: Span): Cell[] {
  const cells = screen.cells[row]?.slice(from, to) ?? [];
  return foreign ? cells.map((cell, index) => (foreign.includes(from + index) ? { ...cell, text: " " } : cell)) : cells;
}

export const spanText = (screen: Screen, span: Span) => rowText(cellsOf(screen, span));

export const linesOf = (screen: Screen, area: Area) => area.map((span) => spanText(screen, span));

/** Rows from `top` up to but not including `bottom`. */
export const rectangle = (top: number, bottom: number, from: number, to: number): Area =>
  Array.from({ length: Math.max(0, bottom - top) }, (_, index) => ({ row: top + index, from, to }));

export const wholeScreen = (screen: Screen) => rectangle(0, screen.rows, 0, screen.cols);

/** Drops the blank lines at both ends. Nothing is left of an area that is all blank. */
export function trimRows(screen: Screen, area: Area): Area | undefined {
  const lines = linesOf(screen, area);
  const first = lines.findIndex(Boolean);
  return first < 0 ? undefined : area.slice(first, lines.findLastIndex(Boolean) + 1);
}

/** Also drops the margin that all lines share. */
export function trimArea(screen: Screen, area: Area): Area | undefined {
  const margin = Math.min(...linesOf(screen, area).map((line) => (line ? line.search(/[^ ]/) : Infinity)));
  return trimRows(screen, area)?.map((span) => ({ ...span, from: span.from + margin }));
}

/** Neighbouring cells that share a style, as one run each. */
export function styleRuns(cells: Cell[]): (Cell & { from: number; to: number })[] {
  const runs: (Cell & { from: number; to: number })[] = [];
  for (const [col, { text, style }] of cells.entries()) {
    const last = runs.at(-1);
    if (last && Bun.deepEquals(last.style, style)) Object.assign(last, { text: last.text + text, to: col + 1 });
    else runs.push({ text, style, from: col, to: col + 1 });
  }
  return runs;
}
