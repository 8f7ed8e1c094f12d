// A saved screen as text on a grid of cells.
import type { Area } from "../../../types/screen.js";
import { DIRECTION_MARKS, visible } from "../../base/visible.ts";
import { decorationOf, OWN_COLOURS, paintOf } from "../../terminal/colours.ts";
import { type Box, boxesOf, piecesOf, type Run } from "../../terminal/picture.ts";
import type { StepScreen } from "./data.ts";
import { h } from "./dom.ts";

function pieceView({ text, cols, style = {} }: Run): HTMLElement {
  // Spelled out, a direction mark would not fit its cell.
  const marks = text.match(DIRECTION_MARKS)?.join("");
  const title = marks ? `With the direction mark ${visible(marks)}` : style.link;
  const kind = marks ? "direction" : /^[─━▀-█]$/.test(text) && "blocks";
  const piece = h("span", { class: kind, title }, text.replace(DIRECTION_MARKS, ""));
  const { ink, paper, opacity } = paintOf(style);
  Object.assign(piece.style, {
    width: `calc(${cols} * var(--cell))`,
    color: opacity < 1 ? `color-mix(in srgb, ${ink} ${opacity * 100}%, ${paper})` : ink,
    backgroundColor: paper,
    fontWeight: style.bold ? "bold" : "",
    fontStyle: style.italic ? "italic" : "",
    textDecoration: decorationOf(style),
  });
  return piece;
}

function boxView(kind: string, { row, rows, from, to }: Box): HTMLElement {
  const box = h("span", { class: `mark ${kind}` });
  for (const [name, value] of Object.entries({ row, rows, col: from, cols: to - from }))
    box.style.setProperty(`--${name}`, `${value}`);
  return box;
}

const marksView = (kind: string, area: Area) => boxesOf(area).map((box) => boxView(kind, box));

export function screenView({ cols, rows, cursor, part = [], differing = [] }: StepScreen, pool: Run[][]): HTMLElement {
  const lines = rows.map((index) => h("span", { class: "row" }, ...piecesOf(pool[index] ?? []).map(pieceView), "\n"));
  const caret = cursor?.visible && marksView(`cursor ${cursor.shape}`, [{ ...cursor, from: cursor.col, to: 0 }]);
  const screen = h(
    "pre",
    { class: "screen" },
    ...lines,
    ...(caret || []),
    ...part.flatMap((area) => marksView("part", area)),
    ...marksView("differing", differing),
  );
  screen.style.setProperty("--screen-cols", `${cols}`);
  screen.style.setProperty("--screen-rows", `${rows.length}`);
  const frame = h("div", { class: "frame", tabindex: "0", role: "group", "aria-label": "The screen" }, screen);
  frame.style.backgroundColor = OWN_COLOURS.bg;
  return frame;
}

/** A screen that is too wide for the window is scrolled to what matters on it. */
export function scrollToMarks(within: HTMLElement): void {
  for (const frame of within.querySelectorAll<HTMLElement>(".frame")) {
    const mark = [".differing", ".part", ".cursor"].map((kind) => frame.querySelector<HTMLElement>(kind)).find(Boolean);
    if (mark) frame.scrollLeft = mark.offsetLeft - Math.max(12, (frame.clientWidth - mark.offsetWidth) / 2);
  }
}
