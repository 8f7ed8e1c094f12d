/** The text as graphemes, so that no motion lands inside a character. */
export type Text = string[];

/** A word is a run of one class. */
const CLASSES = [
  /\s/,
  /\p{Script=Han}/u,
  // Stryker disable next-line Regex: its opposite parts the rest into the same two classes
  /[\p{L}\p{N}_]/u,
];
const classOf = (character: string | undefined) => CLASSES.findIndex((pattern) => pattern.test(character ?? " "));
const isBlank = (character: string | undefined) => classOf(character) === 0;

export const lineStart = (text: Text, at: number) => text.slice(0, at).lastIndexOf("\n") + 1;

export const lineEnd = (text: Text, at: number) => [...text, "\n"].indexOf("\n", at);

/** An empty line counts as a word. */
const isGap = (text: Text, at: number) => isBlank(text[at]) && lineStart(text, at) < lineEnd(text, at);

export function firstNonBlank(text: Text, at: number): number {
  const start = lineStart(text, at);
  return isBlank(text[start]) ? wordEnd(text, start) : start;
}

export function wordEnd(text: Text, at: number): number {
  let end = at;
  while (end < lineEnd(text, at) && classOf(text[end]) === classOf(text[at])) end++;
  return end;
}

function nextWord(text: Text, at: number): number {
  let next = Math.min(Math.max(wordEnd(text, at), at + 1), text.length);
  while (next < text.length && isGap(text, next)) next++;
  return next;
}

function previousWord(text: Text, at: number): number {
  let start = Math.max(0, at - 1);
  while (start > 0 && isGap(text, start)) start--;
  while (!isBlank(text[start]) && classOf(text[start - 1]) === classOf(text[start])) start--;
  return start;
}

/** In display cells. */
export const columnOf = (text: Text, at: number) => Bun.stringWidth(text.slice(lineStart(text, at), at).join(""));

/** That column of the line that holds `other`, if there is such a line. */
function inColumn(text: Text, other: number, column: number): number | undefined {
  if (other < 0 || other > text.length) return undefined;
  let at = lineStart(text, other);
  while (at < lineEnd(text, other) && columnOf(text, at + 1) <= column) at++;
  return at;
}

export interface Motion {
  /** `column` is the one that the cursor keeps to from line to line. It gives nothing where it cannot go. */
  to(text: Text, at: number, column: number): number | undefined;
  linewise?: true;
}

export const MOTIONS: Record<string, Motion> = {
  h: { to: (text, at) => Math.max(lineStart(text, at), at - 1) },
  l: { to: (text, at) => Math.min(lineEnd(text, at), at + 1) },
  j: { to: (text, at, column) => inColumn(text, lineEnd(text, at) + 1, column), linewise: true },
  k: { to: (text, at, column) => inColumn(text, lineStart(text, at) - 1, column), linewise: true },
  "0": { to: lineStart },
  $: { to: lineEnd },
  w: { to: nextWord },
  b: { to: previousWord },
  gg: { to: (text) => firstNonBlank(text, 0), linewise: true },
  G: { to: (text) => firstNonBlank(text, text.length), linewise: true },
};

/** What lies between the quotes on either side of the cursor, or else in the next pair on its line. */
export function insideQuotes(text: Text, at: number): [number, number] | undefined {
  const quotes = [...text.keys()].filter(
    (index) => text[index] === '"' && lineStart(text, index) === lineStart(text, at),
  );
  const before = quotes.filter((index) => index < at).length;
  // On a quote, only counting from the line's start tells whether it opens or closes.
  const [open, close] = quotes.slice(text[at] === '"' ? before - (before % 2) : Math.max(0, before - 1));
  // Stryker disable next-line ConditionalExpression: with no opening quote there is no closing one either
  return open === undefined || close === undefined ? undefined : [open + 1, close];
}
