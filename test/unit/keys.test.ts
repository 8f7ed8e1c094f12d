import { expect, test } from "bun:test";
import fc from "fast-check";
import { GestureReader } from "../../src/terminal/gestures.ts";
import { encodeKey, encodeText, endsOpen } from "../../src/terminal/key-encoding.ts";
import { parseKeys } from "../../src/terminal/key-notation.ts";
import { FRESH_MODES } from "../../src/terminal/modes.ts";
import { encodeMouse } from "../../src/terminal/mouse.ts";
import { SEEDED } from "../support/screens.ts";

const encode = (notation, modes = {}) => parseKeys(notation).map((key) => encodeKey(key, { ...FRESH_MODES, ...modes }));

test.each([
  ["a", "a", "a"],
  ["Ä", "Ä", "Ä"],
  ["<lt>", "<", "<"],
  ["<Space>", " ", " "],
  ["<Esc>", "\x1b", "\x1b[27u"],
  ["<cr>", "\r", "\r"],
  ["<BS>", "\x7f", "\x7f"],
  ["<C-g>", "\x07", "\x1b[103;5u"],
  ["<C-G>", "\x07", "\x1b[103;5u"],
  ["<M-x>", "\x1bx", "\x1b[120;3u"],
  ["<M-X>", "\x1bX", "\x1b[120:88;4u"],
  ["<S-a>", "A", "A"],
  ["<S-Tab>", "\x1b[Z", "\x1b[9;2u"],
  ["<Up>", "\x1b[A", "\x1b[A"],
  ["<C-Left>", "\x1b[1;5D", "\x1b[1;5D"],
  ["<Del>", "\x1b[3~", "\x1b[3~"],
  ["<F1>", "\x1bOP", "\x1b[P"],
  ["<F3>", "\x1bOR", "\x1b[13~"],
  ["<S-F12>", "\x1b[24;2~", "\x1b[24;2~"],
])("%s is sent as a legacy and as a kitty terminal would", (notation, legacy, kitty) => {
  expect(encode(notation)).toEqual([legacy]);
  expect(encode(notation, { keyboardFlags: 5 })).toEqual([kitty]);
});

test("other modes in force change the bytes", () => {
  expect(encode("<Up>", { applicationCursorKeys: true })).toEqual(["\x1bOA"]);
  expect(encode("<S-CR>", { modifyOtherKeys: 2 })).toEqual(["\x1b[27;2;13~"]);
  expect(encode("<Esc><CR>", { keyboardFlags: 3 })).toEqual(["\x1b[27u\x1b[27;1:3u", "\r"]);
  expect(encodeText("aB", { ...FRESH_MODES, keyboardFlags: 25 })).toBe("\x1b[97;;97u\x1b[98;2;66u");
});

test.each(["<S-CR>", "<C-S-a>", "<C-1>", "<C-i>", "<D-a>"])("%s throws without the kitty protocol", (notation) => {
  expect(() => encode(notation)).toThrow(`${notation} cannot be expressed`);
  expect(encode(notation, { keyboardFlags: 1 })[0]).toEndWith("u");
});

test("a wrong name throws, with a suggestion", () => {
  expect(() => parseKeys("<Escp>")).toThrow('Unknown key <Escp>. Did you mean "Esc"?');
  expect(() => parseKeys("a<b")).toThrow("Write <lt>");
  expect(() => parseKeys("<x>")).toThrow("Unknown key");
  expect(() => parseKeys("a\n")).toThrow("control character");
});

test("any keys decode back from their kitty bytes, one each", () => {
  const key = fc.record({ letter: fc.constantFrom(..."abz09-é"), alt: fc.boolean(), ctrl: fc.boolean() });
  const notationOf = ({ letter, alt, ctrl }) =>
    alt || ctrl ? `<${ctrl ? "C-" : ""}${alt ? "M-" : ""}${letter}>` : letter;
  const decode = ([whole, code, field]) => ({
    letter: code ? String.fromCodePoint(code) : whole,
    alt: !!((field - 1) & 2),
    ctrl: !!((field - 1) & 4),
  });
  const property = fc.property(fc.array(key), (keys) => {
    const bytes = encode(keys.map(notationOf).join(""), { keyboardFlags: 5 }).join("");
    expect([...bytes.matchAll(/\x1b\[(\d+);(\d+)u|./gu)].map(decode)).toEqual(keys.map((one) => ({ ...one })));
  });
  fc.assert(property, SEEDED);
});

test("any text is its own notation once < is spelled out", () => {
  const text = fc.string({ unit: "grapheme" }).filter((value) => !/\p{Cc}/u.test(value));
  fc.assert(
    fc.property(text, (value) => encode(value.replaceAll("<", "<lt>")).join("") === value),
    SEEDED,
  );
});

test("bytes that could merge with the next key are known", () => {
  expect(["\x1b", "\x1b[", "\x1bO", "a", "\x1b[27u", "\x1bx"].map(endsOpen)).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("a mouse event is sent in the mode that was asked for, or not at all", () => {
  const send = (action, mouse, mouseEncoding, more) =>
    encodeMouse({ action, button: "left", col: 4, row: 1, ...more }, { mouse, mouseEncoding })?.toString("latin1");
  expect(send("release", "click", "sgr")).toBe("\x1b[<0;5;2m");
  expect(send("drag", "drag", "sgr", { modifiers: ["ctrl"] })).toBe("\x1b[<48;5;2M");
  expect(send("press", "click", "sgr", { button: "down" })).toBe("\x1b[<65;5;2M");
  expect(send("release", "click", "default")).toBe('\x1b[M#%"');
  expect(send("press", "click", "urxvt")).toBe("\x1b[32;5;2M");
  expect(send("drag", "click", "sgr")).toBeUndefined();
  expect(() => send("press", "click", "default", { col: 300 })).toThrow("cannot express");
});

test.each([[{}], [{ keyboardFlags: 5 }], [{ modifyOtherKeys: 2 }]])(
  "a key is read back as it was pressed, in %j",
  (modes) => {
    const keys = "aÄ漢<lt><Esc><CR><BS><Tab><S-Tab><C-g><M-x><Up><C-Left><F1><F5><Del><Home><PageDown>";
    const reader = new GestureReader();
    const read = encode(keys, modes).flatMap((bytes) => reader.add(Buffer.from(bytes)));
    expect(read.map(({ notation }) => notation).join("")).toBe(keys);
  },
);

test("a paste and a click are read whole, wherever the reads end", () => {
  const bytes = Buffer.from("\x1b[200~é\r\x1b[A\x1b[201~\x1b[<0;5;3M");
  for (const cut of [4, 7, 12, 21]) {
    const reader = new GestureReader();
    expect([...reader.add(bytes.subarray(0, cut)), ...reader.add(bytes.subarray(cut))]).toMatchObject([
      { type: "paste", text: "é\n\x1b[A" },
      { type: "mouse", event: { col: 4, row: 2, button: "left", action: "press" } },
    ]);
  }
});
