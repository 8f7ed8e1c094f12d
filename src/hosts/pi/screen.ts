// pi draws inline: the conversation, the editor between two rules, and the footer.
import type { Area, Screen } from "../../../types/screen.js";
import { rectangle, trimArea, trimRows } from "../../terminal/area.ts";

/** It may hold a status, such as that pi is working, and a count of hidden lines. An extension's editor may have corners. */
const RULE = /^[╭╰┌└]?─+(?:[^─]+─+){0,2}[╮╯┐┘]?$/;
const USAGE = /[\d.?]+%?\/[\d.]+[kM]?( \(auto\))? {2,}(.+)$/;

function rules(screen: Screen): { top: number; bottom: number } | undefined {
  const isRule = (line: string, row: number) => screen.cells[row]?.at(-1)?.text !== " " && RULE.test(line);
  const rows = screen.lines.flatMap((line, row) => (isRule(line, row) ? [row] : []));
  const [top, bottom] = rows.slice(-2);
  return top !== undefined && bottom !== undefined && bottom - top > 1 ? { top, bottom } : undefined;
}

export function prompt(screen: Screen): Area | undefined {
  const found = rules(screen);
  if (!found) return undefined;
  // Selectors take the editor's place between the same rules, but begin with a blank row and do not have its cursor.
  const inside = screen.cells.slice(found.top + 1, found.bottom);
  const selector = inside.length > 2 && !screen.lines[found.top + 1] && !screen.lines[found.bottom - 1];
  const editing = inside.some((row) => row.some(({ style }) => style.inverse));
  const side = Number(inside.every(([first]) => first?.text === "│") && !screen.lines[found.top]?.startsWith("─"));
  return editing && !selector ? rectangle(found.top + 1, found.bottom, side, screen.cols - side) : undefined;
}

export function transcript(screen: Screen): Area | undefined {
  const found = rules(screen);
  return found && trimArea(screen, rectangle(0, found.top, 0, screen.cols));
}

export function footer(screen: Screen): Area | undefined {
  const found = rules(screen);
  return found && trimRows(screen, rectangle(found.bottom + 1, screen.rows, 0, screen.cols));
}

/** The model that the footer names. */
export const modelName = (screen: Screen) => screen.lines.flatMap((line) => USAGE.exec(line)?.[2] ?? []).at(-1);
