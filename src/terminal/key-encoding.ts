// Follows kitty's "Comprehensive keyboard handling" and xterm's control sequences.
import type { Modes } from "../../types/screen.js";
import { type Key, MODIFIER } from "./key-notation.ts";

export type KeyModes = Pick<Modes, "keyboardFlags" | "modifyOtherKeys" | "applicationCursorKeys">;

const CSI = "\x1b[";
const FLAG = { disambiguate: 1, events: 2, alternates: 4, allKeys: 8, text: 16 };
export const CONTROLS: Record<string, number> = { Esc: 27, CR: 13, Tab: 9, BS: 127 };
export const LETTERS: Record<string, string> = {
  Up: "A",
  Down: "B",
  Right: "C",
  Left: "D",
  Home: "H",
  End: "F",
  F1: "P",
  F2: "Q",
  F3: "R",
  F4: "S",
};
export const TILDES: Record<string, number> = {
  Insert: 2,
  Del: 3,
  PageUp: 5,
  PageDown: 6,
  F3: 13,
  F5: 15,
  F6: 17,
  F7: 18,
  F8: 19,
  F9: 20,
  F10: 21,
  F11: 23,
  F12: 24,
};
// Ctrl with I, M or [ is missing: a program would read Tab, Enter or Escape.
const LEGACY_CTRL = /^[a-hj-ln-z@\\\]^_ ]$/;
/** Terminals send these with Ctrl as they do the key beside each. */
const SAME_WITH_CTRL: Record<string, string> = { "/": "_", "-": "_", 2: "@", 4: "\\", 5: "]", 6: "^", 7: "_", BS: "h" };

const codeOf = (character: string) => character.codePointAt(0) ?? 0;

/** Gives a capital letter as its small one with Shift. */
function unshifted({ key, modifiers, notation }: Key): Key {
  const small = key.toLowerCase();
  const capital = [...key].length === 1 && small !== key && small.toUpperCase() === key;
  return capital ? { key: small, modifiers: modifiers | MODIFIER.shift, notation } : { key, modifiers, notation };
}

/** The text that a key types, if any. */
function textOf({ key, modifiers }: Key): string | undefined {
  if ([...key].length !== 1 || modifiers & ~MODIFIER.shift) return undefined;
  if (!modifiers) return key;
  return key.toUpperCase() === key ? undefined : key.toUpperCase();
}

function kitty(pressed: Key, flags: number): string {
  const { key, modifiers } = pressed;
  const text = textOf(pressed);
  const control = CONTROLS[key];
  const sequence = (event: "" | ":3") => {
    const field = modifiers || event ? `;${modifiers + 1}${event}` : "";
    if (TILDES[key]) return `${CSI}${TILDES[key]}${field}~`;
    if (LETTERS[key]) return `${CSI}${field && 1}${field}${LETTERS[key]}`;
    const shifted = !control && modifiers & MODIFIER.shift && key.toUpperCase() !== key;
    const alternate = shifted && flags & FLAG.alternates ? `:${codeOf(key.toUpperCase())}` : "";
    const typed =
      text && !event && flags & FLAG.text && flags & FLAG.allKeys ? `${field ? "" : ";"};${codeOf(text)}` : "";
    return `${CSI}${control ?? codeOf(key)}${alternate}${field}${typed}u`;
  };
  const plain = !(flags & FLAG.allKeys);
  if (plain && control && key !== "Esc" && !modifiers) return String.fromCharCode(control);
  return (plain && text ? text : sequence("")) + (flags & FLAG.events ? sequence(":3") : "");
}

function legacy(pressed: Key, modes: KeyModes): string | undefined {
  const { key, modifiers } = pressed;
  if (modifiers & MODIFIER.super) return undefined;
  const field = modifiers ? `;${modifiers + 1}` : "";
  if (LETTERS[key]) {
    if (modifiers) return `${CSI}1${field}${LETTERS[key]}`;
    return (key.startsWith("F") || modes.applicationCursorKeys ? "\x1bO" : CSI) + LETTERS[key];
  }
  if (TILDES[key]) return `${CSI}${TILDES[key]}${field}~`;
  if (key === "Tab" && modifiers === MODIFIER.shift) return `${CSI}Z`;
  const control = CONTROLS[key];
  if (modes.modifyOtherKeys === 2 && modifiers && !textOf(pressed))
    return `${CSI}27${field};${control ?? codeOf(key)}~`;
  const meta = modifiers & MODIFIER.alt ? "\x1b" : "";
  const rest = modifiers & ~MODIFIER.alt;
  const withCtrl = SAME_WITH_CTRL[key] ?? key;
  if (rest === MODIFIER.ctrl && LEGACY_CTRL.test(withCtrl)) return meta + String.fromCharCode(codeOf(withCtrl) & 0x1f);
  if (control) return rest ? undefined : meta + String.fromCharCode(control);
  const text = textOf({ ...pressed, modifiers: rest });
  return text && meta + text;
}

/** The bytes that a terminal in these modes sends for the key. */
export function encodeKey(key: Key, modes: KeyModes): string {
  const pressed = unshifted(key);
  if (modes.keyboardFlags & (FLAG.disambiguate | FLAG.allKeys)) return kitty(pressed, modes.keyboardFlags);
  const bytes = legacy(pressed, modes);
  if (bytes === undefined) throw new Error(`${key.notation} cannot be expressed without the kitty keyboard protocol.`);
  return bytes;
}

/** Text goes as it is, unless the program asked for every key as an escape sequence. */
export function encodeText(text: string, modes: KeyModes): string {
  if (!(modes.keyboardFlags & FLAG.allKeys)) return text;
  return text.replace(/\P{Cc}/gu, (key) => encodeKey({ key, modifiers: 0, notation: key }, modes));
}

/** Whether the next byte could be read as the rest of an escape sequence. */
export const endsOpen = (bytes: string) => /\x1b[[\]OP_^X]?$/.test(bytes);
