import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cleanUpAfterAll, FIXTURES, ROOT, run } from "../support/project.ts";

cleanUpAfterAll();

const V2 = { v2: "opencode@2.0.15" };
const code = () => ({
  explore: {
    keys: ["<F5>", "<F6>", "<F7>", "<F8>", "<F9>"],
    invariants: { whole: (app) => !app.screen.lines().join("").includes("BROKEN") },
  },
});
const planted = (options, steps) =>
  run({ real: true, code, config: { hosts: V2, plugin: { path: join(FIXTURES, "planted"), options } } }, [
    ...["explore", "--seed", "1", "--steps", steps],
  ]);

test.concurrent.each([
  ["f6 backspace", "hangs", "<F6><BS>", "stopped answering"],
  ["f9 f5", "spoils", "<F9><F5>", "toBeSound"],
  ["f7 f7 f8", "writes", "<F7><F7><F8>", 'The invariant "whole"'],
  ["f8 f5 f6", "throwsLater", "<F8><F5><F6>", "The planted bug"],
  ["f9 f7 f5 f8", "throws", "<F9><F7><F5><F8>", "The planted bug"],
])("finds %s, which %s, and shrinks it", async (bug, how, keys, message) => {
  const result = (await planted({ bug, how }, "2000")).exits(1, message, "was confirmed on a fresh host");
  expect(result.read("found.e2e.ts").match(/await app\..*/g)).toEqual([`await app.keys("${keys}");`]);
  console.log(result.summary.conclusion);
});

test.concurrent("finds nothing in a sound plugin", async () => {
  expect((await planted({}, "5000")).exits(0, "Nothing was found in 5000 steps").summary.warnings).toBeUndefined();
});

test.concurrent.each([
  ["v1", "opencode@1.18.34", "vimlite"],
  ["v2", "opencode@2.0.15", "guard"],
  ["pi", "pi@1.10.0", "pi-extension"],
  ["claude", "claude-code@2.1.358", "claude-plugin"],
  ["neovim", "neovim@0.12.2", "neovim-plugin"],
])("on %s nothing is run, and nothing but the fixed text is submitted", async (host, spec, example) => {
  const config = { hosts: { [host]: spec }, plugin: { path: join(ROOT, "examples", example) } };
  const result = (await run({ real: true, config }, ["explore", "--seed", "5", "--steps", "300", "--keep"])).exits(0);
  expect(result.summary.runs).toEqual(["from-step-1"]);
  const { steps, strays } = result.record(`runs/from-step-1/${host}`);
  const inputs = steps.filter(({ kind }) => kind === "input").map(({ text }) => text);
  const beforeEnter = inputs.filter((_, index) => inputs[index + 1]?.includes("<CR>"));
  const made = readdirSync(result.path("runs/from-step-1/work", host, "explore/workspace"));
  expect([strays, made, result.summary.warnings]).toEqual([[], host === "pi" ? [".pi"] : [], undefined]);
  if (host === "neovim") return expect(beforeEnter).toEqual([]);
  const { requests } = JSON.parse(result.read("runs/from-step-1", host, "explore/requests.json"));
  expect(new Set(beforeEnter)).toEqual(new Set(['paste("Say something.")']));
  expect(requests).toHaveLength(beforeEnter.length);
  expect(requests.at(-1).messages.filter(({ role }) => role === "tool")).toEqual([]);
});
