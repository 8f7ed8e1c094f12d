/** Marks that reorder the text around them. */
export const DIRECTION_MARKS = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

const CONTROLS = /[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]/g;

function pictureOf(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, "0")}`;
}

/** Shows each direction mark, and each control character but the newline, as a picture of itself. */
export const visible = (text: string) =>
  text.toWellFormed().replace(CONTROLS, pictureOf).replace(DIRECTION_MARKS, pictureOf);
