import { columnOf, firstNonBlank, insideQuotes, lineEnd, lineStart, MOTIONS, type Text, wordEnd } from "./motions.ts";

export interface Draft {
  text: Text;
  cursor: number;
}

type Range = { from: number; end: number; linewise?: boolean };

const UNFINISHED = /^([dc]?g|[dc]i?)$/;

/** The modes and commands. It knows nothing of the host. */
export class Vim {
  mode: "insert" | "normal" = "insert";
  #pending = "";
  // Stryker disable next-line ArrayDeclaration: undoing to what is no draft changes neither text nor cursor
  #history: Draft[] = [];
  /** The column that j and k keep to, for as long as the cursor stays where it was then. */
  #kept: { column: number; cursor: number } | undefined;

  escape(draft: Draft): void {
    draft.cursor = Math.max(lineStart(draft.text, draft.cursor), draft.cursor - 1);
    this.mode = "normal";
    this.#kept = undefined;
  }

  /** One key of normal mode. */
  press(key: string, draft: Draft): void {
    const command = this.#pending + key;
    this.#pending = UNFINISHED.test(command) ? command : "";
    // Stryker disable next-line ConditionalExpression: an unfinished command would match nothing below
    if (this.#pending) return;
    const before = draft.cursor;
    const column = this.#kept?.cursor === before ? this.#kept.column : columnOf(draft.text, before);
    this.#run(command, draft, column);
    // In normal mode the cursor is on a character, never after the last.
    const { text, cursor } = draft;
    if (this.mode === "normal")
      draft.cursor = Math.max(lineStart(text, cursor), Math.min(cursor, lineEnd(text, cursor) - 1));
    const keeps = "jk".includes(command) || ("hl".includes(command) && draft.cursor === before);
    if (command === "$") this.#kept = { column: Number.POSITIVE_INFINITY, cursor: draft.cursor };
    else this.#kept = keeps ? { column, cursor: draft.cursor } : undefined;
  }

  #run(command: string, draft: Draft, column: number): void {
    const { text, cursor } = draft;
    const motion = MOTIONS[command];
    const insertAt = { i: cursor, a: Math.min(cursor + 1, lineEnd(text, cursor)), A: lineEnd(text, cursor) }[command];
    if (motion) draft.cursor = motion.to(text, cursor, column) ?? cursor;
    else if (insertAt !== undefined) {
      this.#history.push({ ...draft });
      draft.cursor = insertAt;
      this.mode = "insert";
    } else if (command === "u") Object.assign(draft, this.#history.pop());
    else if (command === "x") this.#run("dl", draft, column);
    else if ("dc".includes(command.charAt(0))) this.#operate(command.charAt(0), command.slice(1), draft);
  }

  #operate(operator: string, target: string, draft: Draft): void {
    const range = rangeOf(operator, target, draft);
    if (!range) return;
    const { from, end, linewise } = range;
    this.#history.push({ ...draft });
    draft.text = draft.text.toSpliced(from, end - from + (linewise && operator === "d" ? 1 : 0));
    draft.cursor = linewise ? firstNonBlank(draft.text, from) : from;
    if (operator === "c") this.mode = "insert";
  }
}

function rangeOf(operator: string, target: string, { text, cursor }: Draft): Range | undefined {
  const lines = (from: number, end: number) => ({
    from: lineStart(text, from),
    end: lineEnd(text, end),
    linewise: true,
  });
  if (target === operator) return lines(cursor, cursor);
  if (target === 'i"') {
    const inside = insideQuotes(text, cursor);
    return inside && { from: inside[0], end: inside[1] };
  }
  // As in Vim, cw leaves the space after the word.
  if (operator + target === "cw") return { from: cursor, end: wordEnd(text, cursor) };
  const motion = MOTIONS[target];
  const to = motion?.to(text, cursor, 0);
  if (!motion || to === undefined) return undefined;
  const [from, last] = [Math.min(cursor, to), Math.max(cursor, to)];
  if (motion.linewise) return lines(from, last);
  // A word's motion stops at the end of the line, unless that is all there is.
  const end = Math.min(last, Math.max(lineEnd(text, cursor), cursor + 1));
  if (from === end || lineStart(text, end) < end) return { from, end };
  // One that ends at a line's start leaves the break before it, or takes whole lines.
  return from <= firstNonBlank(text, from) ? lines(from, end - 1) : { from, end: end - 1 };
}
