import { lineStart, type Text } from "./motions.ts";
import type { Draft } from "./vim.ts";

/** What vimlite uses of OpenTUI's textarea. Its columns are display cells. */
export interface Editor {
  plainText: string;
  logicalCursor: { row: number; col: number };
  isDestroyed: boolean;
  setText(text: string): void;
  setCursor(row: number, col: number): void;
}

const segmenter = new Intl.Segmenter();

export function readDraft({ plainText, logicalCursor }: Editor): Draft {
  const text = Array.from(segmenter.segment(plainText), ({ segment }) => segment);
  let cursor = 0;
  for (let row = 0; row < logicalCursor.row; row++) cursor = text.indexOf("\n", cursor) + 1;
  let col = 0;
  for (const character of text.slice(cursor)) {
    if (col >= logicalCursor.col) break;
    col += Bun.stringWidth(character);
    cursor++;
  }
  return { text, cursor };
}

/** A draft that only moved the cursor leaves the text alone. */
export function writeDraft(editor: Editor, { text, cursor }: Draft, original: Text): void {
  // Stryker disable next-line ConditionalExpression: it takes a click in the same instant as a key
  if (editor.isDestroyed) return;
  if (text !== original) editor.setText(text.join(""));
  const row = text.slice(0, cursor).filter((character) => character === "\n").length;
  editor.setCursor(row, Bun.stringWidth(text.slice(lineStart(text, cursor), cursor).join("")));
}
