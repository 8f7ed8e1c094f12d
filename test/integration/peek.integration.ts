// peek, app.pause() and run --debug.
import { expect, test } from "bun:test";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, Project, run } from "../support/project.ts";
import { drive } from "../support/self.ts";

cleanUpAfterAll();

test.concurrent("peek sends its input in order, and what it offers passes as it is pasted", async () => {
  const peeked = await new Project().cli(["peek", "v1", "--type", "a", "--keys", "b<Left>", "--type", "c"]);
  const offered = 'await expect(app.prompt).toHaveLines(["ABC"]);';
  peeked.exits(0, /┃ {2}ABC/, /The cursor is at column/, offered);
  const pasted = peeked.output.match(/await expect.*/g).join("\n");
  (await run({ scenarios: `scenario("one", async (app) => { await app.type("abc"); ${pasted} });` })).exits(0);
});

test.concurrent("peek --json gives the screen at a step that failed, with the error", async () => {
  const { output } = (await new Project().cli(["peek", "v1", "--type", "a", "--wait", "never", "--json"])).exits(1);
  const data = JSON.parse(/^\{$.*^\}$/ms.exec(output)[0]);
  expect(data).toMatchObject({ parts: { prompt: { lines: ["A"] } }, error: expect.stringMatching(/"never" did not/) });
});

const pauses = one(async ({ app, expect }) => {
  await app.type("a");
  await app.pause();
  await expect(app.prompt).toHaveLines(["AB"]);
});

test.concurrent("with no terminal, a pause and --debug are exit 2", async () => {
  (await run({ scenarios: pauses })).exits(2, /app.pause\(\) needs a terminal/);
  (await run({}, ["run", "--debug"])).exits(2, /--debug needs a terminal/);
});

test.concurrent("a pause hands over the host, and stops the scenario's deadline", () => {
  const inner = new Project({ scenarios: pauses, config: { timeouts: { scenarioMs: 6000 } } });
  const scenarios = one(async ({ app, expect }) => {
    await expect(app.screen).toContainText(/Paused at main.e2e.ts:\d+/);
    await app.keys("b");
    await expect(app.screen).toContainText("┃  AB", { holdMs: 6500 });
    await app.keys("<C-]>");
    expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
    await expect(app.screen).toContainText("1 passed");
    await expect(app.terminal).toBeRestored();
  });
  return drive(inner, ["run"], { ready: "Run directory", scenarios });
});

test.concurrent("--debug hands over at a failure, and what the author does then changes no evidence", () => {
  const inner = new Project({
    scenarios: one(async ({ app, expect }) => {
      await app.type("a");
      await expect(app.prompt, "typed").toHaveLines(["AB"], { timeoutMs: 0 });
    }),
  });
  const scenarios = one(async ({ app, expect }) => {
    await expect(app.screen).toContainText(/Failed at main.e2e.ts:\d+/);
    await app.keys("b");
    await expect(app.screen).toContainText("┃  AB");
    await app.keys("<C-]>");
    expect(await app.waitForExit()).toEqual({ code: 1, signal: null });
    await expect(app.screen).toContainText("failed at typed");
    await expect(app.screen).not.toContainText("┃  AB");
    await expect(app.terminal).toBeRestored();
  });
  return drive(inner, ["run", "--debug"], { ready: "Run directory", scenarios, viewport: { cols: 120, rows: 70 } });
});

test.concurrent("a failed check of a large part prints that part's text", async () => {
  const scenarios = one(async ({ app, expect }) => {
    await app.type("far down");
    await expect(app.screen).toContainText("absent", { timeoutMs: 0 });
  });
  const { output } = (await run({ scenarios })).exits(1, /FAR DOWN/);
  expect(output).not.toMatch(/lines of the screen/);
});
