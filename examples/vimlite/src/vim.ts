import { insideQuotes, lineEnd, lineStart, MOTIONS, type Text, wordEnd } from "./motions.ts";

export interface Draft {
  text: Text;
  cursor: number;
}

const UNFINISHED = /^([dc]?g|[dc]i?)$/;

/** The modes and commands. It knows nothing of the host. */
export class Vim {
  mode: "insert" | "normal" = "insert";
  #pending = "";
  #history: Draft[] = [];

  escape(draft: Draft): void {
    if (this.mode === "insert") draft.cursor = Math.max(lineStart(draft.text, draft.cursor), draft.cursor - 1);
    this.mode = "normal";
    this.#pending = "";
  }

  /** One key of normal mode. */
  press(key: string, draft: Draft): void {
    const command = this.#pending + key;
    this.#pending = UNFINISHED.test(command) ? command : "";
    if (this.#pending) return;
    this.#run(command, draft);
    // In normal mode the cursor is on a character, never after the last.
    const { text, cursor } = draft;
    if (this.mode === "normal")
      draft.cursor = Math.max(lineStart(text, cursor), Math.min(cursor, lineEnd(text, cursor) - 1));
  }

  #run(command: string, draft: Draft): void {
    const { text, cursor } = draft;
    const motion = MOTIONS[command];
    const insertAt = { i: cursor, a: Math.min(cursor + 1, lineEnd(text, cursor)), A: lineEnd(text, cursor) }[command];
    if (motion) draft.cursor = motion.to(text, cursor);
    else if (insertAt !== undefined) {
      this.#history.push({ ...draft });
      draft.cursor = insertAt;
      this.mode = "insert";
    } else if (command === "u") Object.assign(draft, this.#history.pop());
    else if (command === "x") this.#operate("d", "l", draft);
    else if (/^[dc]/.test(command)) this.#operate(command.charAt(0), command.slice(1), draft);
  }

  #operate(operator: string, target: string, draft: Draft): void {
    const range = rangeOf(operator, target, draft);
    if (!range) return;
    this.#history.push({ ...draft });
    draft.text = draft.text.toSpliced(range[0], range[1] - range[0]);
    draft.cursor = range[0];
    if (operator === "c") this.mode = "insert";
  }
}

function rangeOf(operator: string, target: string, { text, cursor }: Draft): [number, number] | undefined {
  if (target === 'i"') return insideQuotes(text, cursor);
  // As in Vim, cw leaves the space after the word.
  if (operator + target === "cw") return [cursor, wordEnd(text, cursor)];
  const motion = target === operator ? { to: () => cursor, linewise: true } : MOTIONS[target];
  if (!motion) return undefined;
  const to = motion.to(text, cursor);
  const [from, end] = [Math.min(cursor, to), Math.max(cursor, to)];
  if (!motion.linewise) return [from, target === "w" ? Math.min(end, lineEnd(text, cursor)) : end];
  return [lineStart(text, from), lineEnd(text, end) + (operator === "d" ? 1 : 0)];
}
