// Reads what a terminal sends back into what its user did. It is the reverse of `key-encoding.ts` and `mouse.ts`.
import { CONTROLS, LETTERS, TILDES } from "./key-encoding.ts";
import { MODIFIER } from "./key-notation.ts";
import { type MouseEvent, mouseEventOf } from "./mouse.ts";

type Meaning =
  /** `text` is set for a key that types a character. */
  | { type: "key"; notation: string; text?: string }
  | { type: "paste"; text: string }
  | { type: "mouse"; event: MouseEvent }
  /** `noise` is the release of a key, or a modifier alone. */
  | { type: "focus" | "noise" | "unknown" };

export type Gesture = Meaning & { bytes: string };

const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };
const TOKEN = /^(?:\x1b\[M...|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\x1b[^\x1b]|.)/su;
const UNFINISHED = /^\x1b\[[0-?]+$/;
const PREFIXES = { C: MODIFIER.ctrl, M: MODIFIER.alt, D: MODIFIER.super, S: MODIFIER.shift };
const ALL_MODIFIERS = 15;
const SPELLED: Record<string, string> = { "<": "lt", ">": "gt", " ": "Space" };
/** The kitty protocol's codes for the keypad begin here, in this order. Those after them are for modifiers and media keys. */
const KEYPAD_START = 57399;
const KEYPAD = [
  ..."0123456789./*-+",
  "CR",
  "=",
  ",",
  ..."Left Right Up Down PageUp PageDown Home End Insert Del".split(" "),
];
const PRIVATE_USE = { from: 0xe000, to: 0xf8ff };

const nameIn = <Code>(table: Record<string, Code>, code: Code) =>
  Object.keys(table).find((name) => table[name] === code);

function keyOf(key: string, modifiers = 0): Meaning {
  if ([...key].length === 1 && !modifiers) return { type: "key", notation: key === "<" ? "<lt>" : key, text: key };
  const held = Object.entries(PREFIXES).flatMap(([prefix, bit]) => (modifiers & bit ? `${prefix}-` : []));
  return { type: "key", notation: `<${held.join("")}${SPELLED[key] ?? key}>` };
}

function legacyKey(character: string, modifiers: number): Meaning {
  const code = character.codePointAt(0) ?? 0;
  const named = nameIn(CONTROLS, code);
  if (named || code >= 0x20) return keyOf(named ?? character, modifiers);
  return keyOf(code ? String.fromCharCode(code | 0x40).toLowerCase() : " ", modifiers | MODIFIER.ctrl);
}

function keyByCode(code: number, modifiers: number, shifted?: number): Meaning {
  const isFunctional = code >= PRIVATE_USE.from && code <= PRIVATE_USE.to;
  if (code > 0x10ffff || (code < 0x20 && !nameIn(CONTROLS, code))) return { type: "unknown" };
  const key = nameIn(CONTROLS, code) ?? (isFunctional ? KEYPAD[code - KEYPAD_START] : String.fromCodePoint(code));
  if (!key) return { type: "noise" };
  const capital = shifted && shifted <= 0x10ffff ? String.fromCodePoint(shifted) : key.toUpperCase();
  const types = modifiers === MODIFIER.shift && [...key].length === 1 && capital !== key;
  return types ? keyOf(capital) : keyOf(key, modifiers);
}

function meaningOfSequence(parameters: string, final: string): Meaning {
  if (!parameters && (final === "I" || final === "O")) return { type: "focus" };
  if (final === "Z") return keyOf("Tab", MODIFIER.shift);
  const fields = parameters.replace("<", "").split(";");
  const [[code = 0, shifted] = [], [held = 1, event] = [], [third = 0] = []] = fields.map((field) =>
    field.split(":").map(Number),
  );
  if (parameters.startsWith("<")) return { type: "mouse", event: mouseEventOf(code, held, third, final === "m") };
  if (Number.isNaN(code)) return { type: "unknown" };
  if (event === 3) return { type: "noise" };
  // Caps Lock and Num Lock are reported too.
  const modifiers = ((held || 1) - 1) & ALL_MODIFIERS;
  if (final === "u") return keyByCode(code, modifiers, shifted);
  if (final === "~" && code === 27) return keyByCode(third, modifiers);
  const name = final === "~" ? nameIn({ ...TILDES, Home: 1, End: 4 }, code) : nameIn(LETTERS, final);
  return name ? keyOf(name, modifiers) : { type: "unknown" };
}

function meaningOf(token: string): Meaning {
  if (token.startsWith("\x1b[M") && token.length > 3) {
    const [code = 0, x = 0, y = 0] = [...token.slice(3)].map((character) => character.charCodeAt(0) - 32);
    return { type: "mouse", event: mouseEventOf(code, x, y, false) };
  }
  const [, parameters = "", final] = /^\x1b[[O](.*)(.)$/s.exec(token) ?? [];
  if (final) return meaningOfSequence(parameters, final);
  return token.startsWith("\x1b") && token.length > 1 ? legacyKey(token.slice(1), MODIFIER.alt) : legacyKey(token, 0);
}

export class GestureReader {
  #decoder = new TextDecoder();
  #unread = "";

  /** An Escape that ends one read is the key, and not the start of a sequence. */
  add(bytes: Uint8Array): Gesture[] {
    this.#unread += this.#decoder.decode(bytes, { stream: true });
    const gestures: Gesture[] = [];
    for (let gesture = this.#next(); gesture; gesture = this.#next()) {
      gestures.push(gesture);
      this.#unread = this.#unread.slice(gesture.bytes.length);
    }
    return gestures;
  }

  #next(): Gesture | undefined {
    const unread = this.#unread;
    if (unread.startsWith(PASTE.start)) {
      const end = unread.indexOf(PASTE.end);
      const text = unread.slice(PASTE.start.length, end).replace(/\r\n?/g, "\n");
      return end < 0 ? undefined : { type: "paste", text, bytes: unread.slice(0, end + PASTE.end.length) };
    }
    const [token] = UNFINISHED.test(unread) ? [] : (TOKEN.exec(unread) ?? []);
    return token ? { ...meaningOf(token), bytes: token } : undefined;
  }
}
