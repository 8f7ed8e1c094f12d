// Draws an emulator's state on a real terminal. Raw output cannot be passed on: its queries would be answered twice.
import type { Cell, Color, Modes, Screen, Style, Viewport } from "../../types/screen.js";
import { FRESH_MODES } from "./modes.ts";

const CSI = "\x1b[";
const ATTRIBUTES = { bold: 1, dim: 2, italic: 3, underline: 4, blink: 5, inverse: 7, strikethrough: 9 } as const;
const SHAPES = { block: 0, underline: 4, bar: 6 };
const MOUSE = { off: 0, press: 9, click: 1000, drag: 1002, motion: 1003 };
const MOUSE_ENCODINGS = { default: 0, utf8: 1005, sgr: 1006, urxvt: 1015, "sgr-pixels": 1016 };

function colour(base: 38 | 48, value: Color): number[] {
  if (value === "default") return [];
  if (typeof value === "number") return [base, 5, value];
  return [base, 2, ...Buffer.from(value.slice(1), "hex")];
}

function sgr(style: Style): string {
  const attributes = Object.entries(ATTRIBUTES).flatMap(([name, code]) => (style[name as keyof Style] ? [code] : []));
  return `${CSI}${[0, ...attributes, ...colour(38, style.fg), ...colour(48, style.bg)].join(";")}m`;
}

function paintRow(cells: Cell[], row: number): string {
  let painted = `${CSI}${row + 1}H${CSI}m${CSI}K`;
  let inForce = "";
  for (const [col, { text, style }] of cells.entries()) {
    const wanted = sgr(style);
    painted += (wanted === inForce ? "" : wanted) + text;
    inForce = wanted;
    // The real terminal may hold another view of this grapheme's width.
    if (!text) painted += `${CSI}${col + 2}G`;
  }
  return painted;
}

const privateModes = (modes: Modes) =>
  [
    MOUSE[modes.mouse],
    MOUSE_ENCODINGS[modes.mouseEncoding],
    modes.applicationCursorKeys && 1,
    modes.focusReporting && 1004,
    modes.bracketedPaste && 2004,
  ].filter(Boolean);

/** The modes that decide what the terminal sends, and the cursor's shape. */
function changeModes(from: Modes, to: Modes): string {
  const [before, after] = [privateModes(from), privateModes(to)];
  return [
    ...before.filter((mode) => !after.includes(mode)).map((mode) => `${CSI}?${mode}l`),
    ...after.filter((mode) => !before.includes(mode)).map((mode) => `${CSI}?${mode}h`),
    from.keyboardFlags === to.keyboardFlags ? "" : `${CSI}=${to.keyboardFlags}u`,
    from.modifyOtherKeys === to.modifyOtherKeys ? "" : `${CSI}>4;${to.modifyOtherKeys}m`,
    from.cursorShape === to.cursorShape ? "" : `${CSI}${SHAPES[to.cursorShape]} q`,
  ].join("");
}

/** Lines of our own, drawn over the foot of the window. */
export interface Footnote {
  lines: string[];
  /** The index of the line that stands out. */
  chosen?: number;
}

function paintNote(text: string, row: number, cols: number, chosen: boolean): string {
  const plain = ` ${text.replace(/\p{Cc}/gu, " ")}`;
  const padding = " ".repeat(Math.max(0, cols - Bun.stringWidth(plain)));
  return `${CSI}${row + 1}H${CSI}0;${chosen ? "1;30;103" : "97;44"}m${plain}${padding}`;
}

/** Each method gives the bytes to write. */
export class Painter {
  #rows: string[] = [];
  #modes: Modes = FRESH_MODES;

  /** The alternate screen, with no wrapping at its edge. */
  begin = () => `${CSI}?1049h${CSI}?7l${this.clear()}`;

  clear(): string {
    this.#rows = [];
    return `${CSI}m${CSI}2J`;
  }

  /** What lies outside the window is cut off. */
  paint({ cells, cursor }: Screen, modes: Modes, window: Viewport, note: Footnote = { lines: [] }): string {
    const rows = Array.from({ length: window.rows }, (_, row) => {
      const index = row - window.rows + note.lines.length;
      const text = note.lines[index];
      if (text !== undefined) return paintNote(text, row, window.cols, index === note.chosen);
      return paintRow(cells[row]?.slice(0, window.cols) ?? [], row);
    });
    const changed = rows.filter((row, index) => row !== this.#rows[index]).join("");
    const modeChanges = changeModes(this.#modes, modes);
    this.#rows = rows;
    this.#modes = modes;
    const caret = `${CSI}${cursor.row + 1};${cursor.col + 1}H${CSI}?25${cursor.visible ? "h" : "l"}`;
    return `${CSI}?2026h${modeChanges}${changed}${CSI}m${caret}${CSI}?2026l`;
  }

  end = () => `${changeModes(this.#modes, FRESH_MODES)}${CSI}m${CSI}?7h${CSI}?25h${CSI}?1049l`;
}
