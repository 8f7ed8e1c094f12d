// The screen as a user reads it.
import { expect as check, test } from "bun:test";
import { expect } from "../../src/index.ts";
import { renderSnapshot } from "../../src/scenario/matchers/snapshot.ts";
import { leftBehind } from "../../src/scenario/matchers/terminal.ts";
import { wholeScreen } from "../../src/terminal/area.ts";
import { Emulator } from "../../src/terminal/emulator.ts";
import { findText, findTextLoosely } from "../../src/terminal/text.ts";
import { play } from "../support/played-host.ts";
import { cleanUpAfterAll } from "../support/project.ts";
import { emulate, screenOf } from "../support/screens.ts";

cleanUpAfterAll();

const SMALL = { cols: 20, rows: 4 };
const NOW = { timeoutMs: 0 };

test.each([
  ["🫠", 2],
  ["🫩", 2],
  ["🫱🏽‍🫲🏿", 2],
  ["䷀", 2],
  ["か\u3099", 2],
  ["\u200b", 0],
])("%j takes %d cells", async (text, width) => {
  const { screen } = await emulate(`a${text}b`, SMALL);
  check([screen.lines[0], screen.cursor.col]).toEqual([`a${text}b`, width + 2]);
});

test("text is found along the terminal's wraps, and not across a line's end", async () => {
  const screen = await screenOf(`${".".repeat(17)}ab cd${".".repeat(17)}日本\nnext`, SMALL);
  const rows = (text) => findText(screen, wholeScreen(screen), text).map((area) => area.map(({ row }) => row));
  check([rows("ab cd"), rows(/\.日/), rows("本next"), rows(/^cd/)]).toEqual([[[0, 1]], [[1, 2]], [], [[1]]]);
});

test.each([
  [true, "connection refused", "┃ the connection  ┃ side\n┃ refused it      ┃ bar"],
  [true, "connection refused", "the connection      side\nrefused it          bar"],
  [true, /connection refused/, "• the connection\n  refused it"],
  [true, "/demo/report.txt", "saved to /srv/demo/re\nport.txt"],
  [true, "caf\u00e9", "cafe\u0301"],
  [true, /cafe\u0301|caf\u00e9/, "cafe\u0301"],
  [true, "cafe\u0301", "caf\u00e9"],
  [true, "non-starter", "it is a non-\nstarter"],
  [true, "abcdefgh", "token=abcd │ Context\nefgh       │ 0 tok"],
  [true, "fatal error", "fatal\u00a0error"],
  [true, "⚠ failed", "⚠\ufe0f failed"],
  [true, "⚠\ufe0f failed", "⚠ failed"],
  [false, /[1-9] failed/i, "Passed: 3\nFailed: 0"],
  [false, "Delete All", "Delete\nAll files"],
  [false, "cafe", "caf\u00e9"],
  [false, "onetwo", "one\ntwo"],
  [false, "one two", "one\n\ntwo"],
  [false, "one two", "one\n          two"],
  [false, /one.*two/, "one\ntwo"],
])("loosely, it is %p that %p is in %j", async (found, text, shown) => {
  const screen = await screenOf(shown, { cols: 40, rows: 4 });
  check(findTextLoosely(screen, wholeScreen(screen), text).length > 0).toBe(found);
});

const WRAPPED = `${".".repeat(25)}/demo/report.txt`;
const UNLIT = "plain \x1b[38;2;0;0;255;48;5;21mBADGE\x1b[m \x1b[8mhid";
const LINK = "\x1b]8;;https://example.test/A\x07docs\x1b]8;;\x07";

test.concurrent.each([
  ["passed", WRAPPED, (screen) => expect(screen).toContainText("/demo/report.txt", NOW)],
  ["passed", WRAPPED, (screen) => expect(screen).toHaveText(/\/demo\/report\.txt/, NOW)],
  ["passed", WRAPPED, (screen) => expect(screen).toContainText("/demo\n/report", NOW)],
  ["passed", WRAPPED, (screen) => expect(screen.getByText("/demo/report.txt")).toHaveText("/demo/report.txt", NOW)],
  ["failed", WRAPPED, (screen) => expect(screen).not.toContainText("/demo/report.txt", NOW)],
  [
    "failed",
    "it is\r\nbroken",
    (screen) => expect(screen).not.toContainText("IS broken", { ...NOW, ignoreCase: true }),
  ],
  ["failed", "it is\r\nbroken", (screen) => expect(screen.getByText("is broken")).not.toBeVisible(NOW)],
  ["failed", "it is\r\nbroken", (screen) => expect(screen).toNeverShow(/^broken$/)],
  ["failed", "e\u0301", (screen) => expect(screen).not.toHaveText("\u00e9", NOW)],
  ["failed", UNLIT, (screen) => expect(screen.getByText("BADGE")).toBeVisible(NOW)],
  ["failed", "\x1b[38;2;10;10;10;48;2;11;11;11mdark", (screen) => expect(screen).toContainText("dark", NOW)],
  ["failed", UNLIT, (screen) => expect(screen).toContainText("BADGE", NOW)],
  ["failed", UNLIT, (screen) => expect(screen.region({ col: 12, cols: 3, rows: 1 })).toBeVisible(NOW)],
  ["passed", UNLIT, (screen) => expect(screen.getByText("BADGE")).not.toBeVisible(NOW)],
  ["passed", UNLIT, (screen) => expect(screen.line(0)).toBeVisible(NOW)],
  ["passed", LINK, (screen) => expect(screen).toHaveStyle({ link: "https://example.test/A", underline: false }, NOW)],
  ["failed", LINK, (screen) => expect(screen).toHaveStyle({ link: "https://example.test/a" }, NOW)],
])("a check has %s on %j (%#)", async (status, output, assertion) => {
  const keys = { "!": (pty) => pty.print(`\x1b[H\x1b[J${output}`) };
  const body = (app) => app.type("!").then(() => assertion(app.screen));
  check((await play(body, { keys })).status).toBe(status);
});

test("a styled snapshot has blank cells and links, and one in the first form has neither", async () => {
  const screen = await screenOf(`\x1b[41m \x1b[1;32m \x1b[m ${LINK}\x1b[33m  `, { cols: 20, rows: 1 });
  const legend = (form) => renderSnapshot(screen, wholeScreen(screen), { styles: true }, form).slice(2);
  check(legend("full")).toEqual(["0 0-1: bg=1", "0 3-6: link=https://example.test/A"]);
  check(legend("first")).toEqual(["0 3-6: underline"]);
});

test("queries for the size are answered", async () => {
  using emulator = new Emulator(SMALL);
  const answers = [];
  emulator.onSizeQuery((_, bytes) => answers.push(bytes.slice(2)));
  await emulator.write(Buffer.from("\x1b[14t\x1b[16t\x1b[18t\x1b[22;0t"));
  check(answers).toEqual(["4;72;180t", "6;18;9t", "8;4;20t"]);
});

test.each([
  ["\x1b[>4;2m\x1b[>m", {}],
  ["\x1b[>4;2m\x1b[>4m", {}],
  ["\x1b[>4;2m\x1b[>4n", {}],
  ["\x1b[>4;2m\x1b[>1;0m", { modifyOtherKeys: 2 }],
  ["\x1b[?1;6;2004h\x1b[?7;25l\x1b[5 q\x1b[!p", { bracketedPaste: true }],
  ["\x1b[?1000;25;7s\x1b[?1000h\x1b[?25;7l\x1b[?1000;25;7r", {}],
  ["\x1b[?2004h\x1b[?2004s\x1b[?2004l\x1b[?2004r", { bracketedPaste: true }],
])("%j leaves %j", async (output, left) => {
  check(leftBehind((await emulate(output, SMALL)).watcher.modes, "")).toEqual(left);
});
