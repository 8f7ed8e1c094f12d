// Pure geometry over a screen. Columns are display cells.
import type { Area, Cell, Screen, Span } from "../../types/screen.js";

export function rowText(cells: Cell[]): string {
  const end = cells.findLastIndex(({ text }) => text !== " ") + 1;
  return cells.slice(0, end).reduce((line, { text }) => line + text, "");
}

export const cellsOf = (screen: Screen, { row, from, to }: Span) => screen.cells[row]?.slice(from, to) ?? [];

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

/** Each occurrence of the text within one line of the area. */
export function findText(screen: Screen, area: Area, text: string | RegExp): Span[] {
  const pattern =
    typeof text === "string"
      ? new RegExp(RegExp.escape(text), "g")
      : new RegExp(text, `${text.flags.replace(/[gy]/g, "")}g`);
  return area.flatMap((span) => {
    const cells = cellsOf(screen, span);
    // The column of each UTF-16 unit, and one for the end.
    const columns = [...cells.flatMap(({ text }, col) => Array<number>(text.length).fill(col)), cells.length];
    // A literal may end in spaces; a pattern's `$` means the end of the text.
    const line = typeof text === "string" ? cells.map((cell) => cell.text).join("") : rowText(cells);
    return [...line.matchAll(pattern)].flatMap(({ 0: found, index }) => {
      if (!found) return [];
      const last = columns[index + found.length - 1] ?? 0;
      const end = columns.find((col) => col > last) ?? cells.length;
      return [{ row: span.row, from: span.from + (columns[index] ?? 0), to: span.from + end }];
    });
  });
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
