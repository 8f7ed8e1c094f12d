import { didYouMean } from "../base/names.ts";

export const MODIFIER = { shift: 1, alt: 2, ctrl: 4, super: 8 } as const;

export interface Key {
  /** One character, or a name of `NAMED`. */
  key: string;
  /** A sum of `MODIFIER`s. */
  modifiers: number;
  /** As it was written. */
  notation: string;
}

const NAMED = [
  "Esc",
  "CR",
  "Tab",
  "BS",
  "Del",
  "Insert",
  "Up",
  "Down",
  "Left",
  "Right",
  "Home",
  "End",
  "PageUp",
  "PageDown",
];
const ALIASES = {
  Escape: "Esc",
  Enter: "CR",
  Return: "CR",
  Backspace: "BS",
  Delete: "Del",
  Space: " ",
  lt: "<",
  gt: ">",
  Bar: "|",
  Bslash: "\\",
};
const NAMES = [
  ...[...NAMED, ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`)].map((name) => [name, name] as const),
  ...Object.entries(ALIASES),
];
const BY_NAME = new Map(NAMES.map(([name, key]) => [name.toLowerCase(), key]));
const PREFIXES: Record<string, number> = {
  s: MODIFIER.shift,
  a: MODIFIER.alt,
  m: MODIFIER.alt,
  c: MODIFIER.ctrl,
  d: MODIFIER.super,
};

function parseKey(notation: string): Key {
  if (notation === "<") throw new Error('A "<" opens a key name that is never closed. Write <lt> for the character.');
  if (/\p{Cc}/u.test(notation)) {
    throw new Error(`${JSON.stringify(notation)} is a control character. Name the key, as in <CR> or <C-j>.`);
  }
  if (!notation.startsWith("<")) return { key: notation, modifiers: 0, notation };
  const [, prefixes = "", name = ""] = /^<((?:[sacmd]-)*)(.+)>$/isu.exec(notation) ?? [];
  const modifiers = [...prefixes.toLowerCase()].reduce((sum, letter) => sum | (PREFIXES[letter] ?? 0), 0);
  // As in Vim, <C-A> is <C-a>.
  const character = modifiers & MODIFIER.ctrl ? name.toLowerCase() : name;
  const key = BY_NAME.get(name.toLowerCase()) ?? (modifiers && [...character].length === 1 ? character : undefined);
  if (key) return { key, modifiers, notation };
  const hint = didYouMean(
    name,
    NAMES.map(([known]) => known),
  );
  throw new Error(`Unknown key ${notation}.${hint} Write <lt> for a literal "<".`);
}

/** Vim's notation. */
export const parseKeys = (notation: string): Key[] => (notation.match(/<[^<>]+>|./gsu) ?? []).map(parseKey);
