/** The text as graphemes, so that no motion lands inside a character. */
export type Text = string[];

const isBlank = (character = " ") => /\s/.test(character);
const classOf = (character = " ") =>
  isBlank(character) ? "blank" : /[\p{L}\p{N}_]/u.test(character) ? "word" : "mark";

export const lineStart = (text: Text, at: number) => (at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0);

export function lineEnd(text: Text, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

export function wordEnd(text: Text, at: number): number {
  let end = at;
  while (end < text.length && classOf(text[end]) === classOf(text[at])) end++;
  return end;
}

function nextWord(text: Text, at: number): number {
  let next = wordEnd(text, at);
  while (next < text.length && isBlank(text[next])) next++;
  return next;
}

function previousWord(text: Text, at: number): number {
  let start = Math.max(0, at - 1);
  while (start > 0 && isBlank(text[start])) start--;
  while (start > 0 && classOf(text[start - 1]) === classOf(text[start])) start--;
  return start;
}

/** The same column, on the line that holds `other`. */
function sameColumn(text: Text, at: number, other: number): number {
  if (other < 0 || other > text.length) return at;
  return Math.min(lineStart(text, other) + at - lineStart(text, at), lineEnd(text, other));
}

export const MOTIONS: Record<string, { to(text: Text, at: number): number; linewise?: true }> = {
  h: { to: (text, at) => Math.max(lineStart(text, at), at - 1) },
  l: { to: (text, at) => Math.min(lineEnd(text, at), at + 1) },
  j: { to: (text, at) => sameColumn(text, at, lineEnd(text, at) + 1), linewise: true },
  k: { to: (text, at) => sameColumn(text, at, lineStart(text, at) - 1), linewise: true },
  "0": { to: lineStart },
  $: { to: lineEnd },
  w: { to: nextWord },
  b: { to: previousWord },
  gg: { to: () => 0, linewise: true },
  G: { to: (text) => lineStart(text, text.length), linewise: true },
};

/** What lies inside the pair of quotes around the cursor, or the next pair on its line. */
export function insideQuotes(text: Text, at: number): [number, number] | undefined {
  const quotes: number[] = [];
  for (let index = lineStart(text, at); index < lineEnd(text, at); index++) if (text[index] === '"') quotes.push(index);
  for (let [open, close, ...rest] = quotes; open !== undefined && close !== undefined; [open, close, ...rest] = rest) {
    if (at <= close) return [open + 1, close];
  }
  return undefined;
}
