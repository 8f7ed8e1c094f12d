// What record makes of the mouse.
import { expect, test } from "bun:test";
import { Pointing } from "../../src/commands/record/pointing.ts";
import { Emulator } from "../../src/terminal/emulator.ts";

async function recorded(text, from, to = from, button = "left") {
  using emulator = new Emulator({ cols: 40, rows: 2 });
  await emulator.write(Buffer.from(text));
  const pointing = new Pointing();
  pointing.add({ action: "press", button, col: from, row: 0 }, emulator.screen, false);
  return pointing.add({ action: "release", button, col: to, row: 0 }, emulator.screen, false).code;
}

test.each([
  ["Yes  Cancel", 5, 'getByText("Cancel").click()'],
  ["ok  ok", 4, 'getByText("ok").nth(1).click()'],
  ["[yes][no]", 7, 'getByText("[yes][no]").click({ position: { col: 7, row: 0 } })'],
  ["a [del] b [del]", 12, 'getByText("a [del] b [del]").click({ position: { col: 12, row: 0 } })'],
  ["text", 9, "region({ col: 9, row: 0, cols: 1, rows: 1 }).click()"],
])("a click in %p at column %d keeps its place", async (text, col, call) => {
  expect(await recorded(text, col)).toBe(`await app.screen.${call};`);
});

test("a drag keeps its button", async () => {
  expect(await recorded("text", 0, 3, "right")).toEndWith(', { button: "right" });');
});
