// From the top: the header, the conversation, a mod's band, the prompt between two rules, and the footer.
// A form or a dialog takes the place of the last three, under one rule.
import type { Area, Screen, Span } from "../../../types/screen.js";
import { rectangle, trimArea, trimRows } from "../../terminal/area.ts";

/** It may hold a label, such as the session's name. */
const RULE = /^─+(?: [^─]+ ─+)*$/;
const PANEL_EDGE = /^▔{3}/;
const PROMPT_MARK = /^[❯!](\s|$)/;
const TEXT_COL = 2;
const CHOICE = /^ +(❯ )?\d+\. (\[.\] )?/;
const ASKS_PERMISSION = /^ +(Do you want to|Would you like to) /;
const SPINNER = /^[·✢*✳✶✻✽] \S.*…/;

const rowsWhere = (screen: Screen, test: (line: string, row: number) => boolean) =>
  screen.lines.flatMap((line, row) => (test(line, row) ? [row] : []));

const isRule = (screen: Screen, row: number) =>
  screen.cells[row]?.at(-1)?.text === "─" && RULE.test(screen.lines[row] ?? "");

const rows = (screen: Screen, top: number, bottom = screen.rows) => rectangle(top, bottom, 0, screen.cols);

/** The mark also starts a submitted message and the chosen row of a list, but only the prompt's is between rules. */
function promptRules(screen: Screen): { top: number; bottom: number } | undefined {
  const rules = rowsWhere(screen, (_, row) => isRule(screen, row));
  const top = rules.findLast((row) => PROMPT_MARK.test(screen.lines[row + 1] ?? "") && row !== rules.at(-1));
  const bottom = rules.find((row) => top !== undefined && row > top);
  return top !== undefined && bottom !== undefined ? { top, bottom } : undefined;
}

/** Cuts off a placeholder, or the hint of a command's arguments. */
function withoutHint(screen: Screen, span: Span): Span {
  const { row, col } = screen.cursor;
  const rest = screen.cells[row]?.slice(col).filter(({ text }) => text.trim()) ?? [];
  // Where the host draws the cursor itself, that cell is inverse and not dim.
  const hint = rest[0]?.style.inverse ? rest.slice(1) : rest;
  const isHint = row === span.row && hint.length > 0 && hint.every(({ style }) => style.dim);
  return isHint ? { ...span, to: Math.max(col, span.from) } : span;
}

export function prompt(screen: Screen): Area | undefined {
  const found = promptRules(screen);
  return (
    found && rectangle(found.top + 1, found.bottom, TEXT_COL, screen.cols).map((span) => withoutHint(screen, span))
  );
}

export function footer(screen: Screen): Area | undefined {
  const found = promptRules(screen);
  return found && trimArea(screen, rows(screen, found.bottom + 1));
}

type Form = { kind: "permission" | "question" | "dialog"; top: number };

function formOf(screen: Screen): Form | undefined {
  if (promptRules(screen)) return undefined;
  const edges = rowsWhere(screen, (line, row) => PANEL_EDGE.test(line) || isRule(screen, row));
  const top = edges.findLast((row) => PANEL_EDGE.test(screen.lines[row] ?? "")) ?? edges.at(-1);
  if (top === undefined) return undefined;
  const lines = screen.lines.slice(top + 1).filter(Boolean);
  if (!lines.length || PROMPT_MARK.test(lines[0] ?? "")) return undefined;
  const hasChoices = lines.some((line) => CHOICE.test(line));
  if (/^ +Ask( · | {2}|$)/.test(lines[0] ?? "")) return hasChoices ? { kind: "question", top } : undefined;
  return { kind: hasChoices && lines.some((line) => ASKS_PERMISSION.test(line)) ? "permission" : "dialog", top };
}

const form = (kind: Form["kind"]) => (screen: Screen) => {
  const found = formOf(screen);
  return found?.kind === kind ? trimArea(screen, rows(screen, found.top + 1)) : undefined;
};

export const permission = form("permission");
export const question = form("question");
export const dialog = form("dialog");

/** The last choice of a question is an editor, which has the cursor while it is chosen. */
export function answer(screen: Screen): Area | undefined {
  const row = question(screen)?.findLast((span) => CHOICE.test(screen.lines[span.row] ?? ""))?.row ?? -1;
  const [lead = "", chosen] = CHOICE.exec(screen.lines[row] ?? "") ?? [];
  if (!chosen || screen.cursor.row < row || screen.cursor.col < lead.length) return undefined;
  const isPastIt = (line: string, other: number) => other > row && /^( *| +(Next|Submit))$/.test(line);
  const [end = screen.rows] = rowsWhere(screen, isPastIt);
  return rectangle(row, end, lead.length, screen.cols).map((span) => withoutHint(screen, span));
}

/** Where the host's notices go, at the right just above the prompt. */
const isNotice = (screen: Screen, row: number) =>
  /^ {4,}\S/.test(screen.lines[row] ?? "") && (screen.lines[row]?.length ?? 0) >= screen.cols - 3;

/** The rows above the prompt: where a mod's band starts, if there is one, and where it ends. */
function bandRows(screen: Screen): { top: number; bottom: number } | undefined {
  const rule = promptRules(screen)?.top;
  if (rule === undefined) return undefined;
  const bottom = isNotice(screen, rule - 1) ? rule - 1 : rule;
  const hasButton = (row: number) =>
    /^ ?\[[-+]\] ?$/.test(
      screen.cells[row]
        ?.slice(-4)
        .map(({ text }) => text)
        .join("") ?? "",
    );
  return { top: rowsWhere(screen, (_, row) => row < bottom && hasButton(row)).at(-1) ?? bottom, bottom };
}

/** What a mod draws for `AbovePrompt`, less the host's button that folds it. */
export function abovePrompt(screen: Screen): Area | undefined {
  const found = bandRows(screen);
  return found && trimRows(screen, rectangle(found.top, found.bottom, 0, screen.cols - 4));
}

/** The spinner is left out, since it would keep a held turn from settling. With nothing said yet it reads as one blank line. */
export function transcript(screen: Screen): Area | undefined {
  const end = bandRows(screen)?.top ?? formOf(screen)?.top;
  if (end === undefined) return undefined;
  const [notice] = rowsWhere(screen, (line, row) => row < end && line.startsWith("▎ Debug mode"));
  const [top = end] = rowsWhere(screen, (line, row) => row < end && row >= (notice ?? 0) && !line.startsWith("▎"));
  const last = rowsWhere(screen, (line, row) => row >= top && row < end && /^\S/.test(line)).at(-1) ?? -1;
  const bottom = SPINNER.test(screen.lines[last] ?? "") ? last : end;
  return trimRows(screen, rows(screen, top, bottom)) ?? [{ row: top, from: 0, to: 0 }];
}

/** The newest of the boxes at the top right, which start with the name of their mod. */
export function toast(screen: Screen): Area | undefined {
  const columnOf = (row: number, mark: string) => screen.cells[row]?.findLastIndex(({ text }) => text === mark) ?? -1;
  const [top] = rowsWhere(screen, (line, row) => row < 2 && / ╭─+╮$/.test(line));
  if (top === undefined) return undefined;
  const [left, right] = [columnOf(top, "╭"), columnOf(top, "╮")];
  const [bottom] = rowsWhere(screen, (_, row) => row > top && columnOf(row, "╰") === left);
  return bottom === undefined ? undefined : trimArea(screen, rectangle(top + 1, bottom, left + 1, right));
}
