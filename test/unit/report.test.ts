// What the report works out before the page draws it.
import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { conversationOf } from "../../src/model/conversation.ts";
import { diffOf, foldedDiff } from "../../src/report/diff.ts";
import { judge, restsOn } from "../../src/report/gates.ts";
import { differingText } from "../../src/scenario/matchers/differing.ts";
import { wholeScreen } from "../../src/terminal/area.ts";
import { Emulator } from "../../src/terminal/emulator.ts";
import { pictureOf, piecesOf } from "../../src/terminal/picture.ts";

async function screenOf(text, rows = 3) {
  using emulator = new Emulator({ cols: 20, rows });
  await emulator.write(Buffer.from(text.replaceAll("\n", "\r\n")));
  return emulator.screen;
}

test("a picture has each cell's text at its column", async () => {
  const bits = [
    "a",
    " ",
    "漢",
    "👨‍👩‍👧",
    "e\u0301",
    "─",
    "🙂",
    "𝒳",
    "\n",
    "\x1b[31m",
    "\x1b[44m",
    "\x1b[8m",
    "\x1b[m",
    "\x1b[2D",
  ];
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...bits), { maxLength: 40 }), async (written) => {
    const screen = await screenOf(written.join(""));
    for (const [row, runs] of pictureOf(screen).rows.entries()) {
      const pieces = piecesOf(runs);
      expect(pieces.reduce((line, { text }) => line + text, "").trimEnd()).toBe(screen.lines[row]);
      for (const { text, col, cols } of pieces)
        expect(screen.cells[row].slice(col, col + cols).reduce((all, cell) => all + cell.text, "")).toBe(text);
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 150 });
});

test.each([
  ["a changed letter", "abcd", ["abXd", "", ""], [[0, 2, 3]]],
  ["one that is like its neighbour", "thrXe", ["three", "", ""], [[0, 3, 4]]],
  ["a wide one, and what is after it", "a漢b", ["a字b", "", ""], [[0, 1, 3]]],
  ["text that is missing at the end", "ab", ["abcd", "", ""], [[0, 2, 4]]],
  ["text that is missing inside", "ad", ["abcd", "", ""], [[0, 1, 2]]],
  ["a line too many, and not those below it", "one\nnew\ntwo", ["one", "two"], [[1, 0, 3]]],
])("the cells that differ: %s", async (_, shown, expected, spans) => {
  const screen = await screenOf(shown);
  const found = differingText(screen.cells, wholeScreen(screen), expected);
  expect(found.map(({ row, from, to }) => [row, from, to])).toEqual(spans);
});

describe("a diff", () => {
  const textOf = (lines) => lines.map(({ sign, text }) => sign + text).join("|");

  test("folds what is equal, but not a line or two", () => {
    const lines = [..."abcdefghijklmn"];
    expect(textOf(foldedDiff(lines, lines.with(6, "X")))).toBe("⋯ 4 equal lines| e| f|-g|+X| h| i|⋯ 5 equal lines");
    expect(textOf(foldedDiff([..."abcd"], [..."abcX"]))).toBe(" a| b| c|-d|+X");
  });

  test.each([
    ["not.toContainText", "x", ["a x"], "It should not contain text (not.toContainText):| x|But it reads:|+a·x"],
    ["not.toBeVisible", "absent", ["a"], "It should not be visible (not.toBeVisible).|But it reads:|+a"],
    ["toNeverShow", "x", ["x"], "It should never show (toNeverShow):| x|But it reads:|+x"],
    ["not.toBe", 1, 1, "It should not be (not.toBe):| 1|But it is."],
  ])("of %s says what must not be", (matcher, expected, received, text) => {
    expect(textOf(diffOf({ matcher, expected, received }))).toBe(text);
  });
});

test.each([
  [
    "chat completions",
    {
      tools: [{ type: "function", function: { name: "ls" } }],
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: "list" },
        { role: "assistant", content: "", tool_calls: [{ id: "1", function: { name: "ls", arguments: "{}" } }] },
        { role: "tool", tool_call_id: "1", content: "a.ts" },
      ],
    },
  ],
  [
    "Messages",
    {
      system: [{ type: "text", text: "Be brief." }],
      tools: [{ name: "ls" }],
      messages: [
        { role: "user", content: [{ type: "text", text: "list" }] },
        { role: "assistant", content: [{ type: "tool_use", id: "1", name: "ls", input: {} }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "a.ts" }] },
      ],
    },
  ],
  [
    "Responses",
    {
      instructions: "Be brief.",
      tools: [{ type: "function", name: "ls" }],
      input: [
        { role: "user", content: [{ type: "input_text", text: "list" }] },
        { type: "function_call", call_id: "1", name: "ls", arguments: "{}" },
        { type: "function_call_output", call_id: "1", output: "a.ts" },
      ],
    },
  ],
])("a conversation reads the same by %s", (_, body) => {
  expect(conversationOf(body)).toMatchObject({
    system: "Be brief.",
    tools: [{ title: "ls" }],
    messages: [
      { title: "user", text: "list" },
      { title: "call of ls", text: "{}" },
      { title: "result of ls", text: "a.ts" },
    ],
  });
});

test.each([
  ["control", "", "failed", "fails-elsewhere", "bad"],
  ["control", "", "passed", "passes-as-declared", "good"],
  ["mutate", "mutant-one.v1", "passed", "killed", "neutral"],
  ["mutate", "mutant-one", "failed", "invalid", "bad"],
  ["compare", "base", "passed", "both-pass", "bad"],
  ["compare", "base", "failed", "both-fail", "neutral"],
  ["compare", "fixed", "failed", "regressed", "bad"],
  ["bisect", "one", "failed", "first-bad", "bad"],
])("under %s, in the run %p, %s with the verdict %s is %s", (command, label, status, word, tone) => {
  const verdict = { name: "one", host: "v1", verdict: word };
  const summary = { command, status: "failed", verdicts: [verdict] };
  const result = { summary, label, record: { name: "one", status }, receipt: { host: { name: "v1" } } };
  expect([restsOn(verdict, result), judge(result).tone]).toEqual([true, tone]);
  expect(restsOn({ ...verdict, host: "v2" }, result)).toBe(false);
});
