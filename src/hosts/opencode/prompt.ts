import type { Area, Screen } from "../../../types/screen.js";
import { cellsOf, rectangle, spanText } from "../../terminal/area.ts";
import { BAR, backgroundAt, dialogPanel, textAt } from "./overlays.ts";

const PLACEHOLDER = /^(Ask anything|Run a command)(…|\.\.\.)( ".*)?$/;
/** The bar and two spaces. */
export const MARGIN = 3;

/** From the top: a blank row, the text, a blank row, the row that names the model, and the bottom border. */
export interface PromptBox {
  top: number;
  border: number;
  left: number;
  right: number;
}

/** The box, even if a dialog covers some of it. */
export function promptBox(screen: Screen): PromptBox | undefined {
  const border = screen.lines.findLastIndex((line) => line.includes("╹▀"));
  const left = screen.cells[border]?.findIndex(({ text }) => text === "╹") ?? -1;
  if (left < 0) return undefined;
  let right = left + 1;
  while (textAt(screen, border, right) === "▀") right++;
  const colour = backgroundAt(screen, border - 1, left + 1);
  // The list of completions sits on top of the box, with a bar on both sides.
  const belongs = (row: number) =>
    textAt(screen, row, left) === BAR &&
    textAt(screen, row, right - 1) !== BAR &&
    backgroundAt(screen, row, left + 1) === colour;
  let top = border;
  while (belongs(top - 1)) top--;
  return border - top >= 4 ? { top, border, left, right } : undefined;
}

export const modelRow = ({ border, left, right }: PromptBox) => ({ row: border - 1, from: left + MARGIN, to: right });

export function prompt(screen: Screen): Area | undefined {
  const box = promptBox(screen);
  if (!box || dialogPanel(screen)) return undefined;
  const { top, border, left, right } = box;
  if ([top, border - 2].some((row) => spanText(screen, { row, from: left + 1, to: right }))) return undefined;
  const area = rectangle(top + 1, border - 2, left + MARGIN, right);
  const [first] = area;
  if (!first || !PLACEHOLDER.test(spanText(screen, first))) return area;
  // The same words, when typed, are not in the muted colour of the model row's dot.
  const dot = cellsOf(screen, modelRow(box)).find(({ text }) => text === "·");
  return !dot || dot.style.fg === cellsOf(screen, first)[0]?.style.fg ? [{ ...first, to: first.from }] : area;
}
