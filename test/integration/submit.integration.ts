import { describe, expect, test } from "bun:test";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, run } from "../support/project.ts";

cleanUpAfterAll();

describe("submit", () => {
  const submitting = async ({ app, expect }) => {
    await app.submit("123");
    await expect(app.prompt).toHaveLines([""]);
  };
  const submittingUnderDialog = async ({ app, expect }) => {
    await app.type("?");
    await app.submit("123");
    await expect(app.prompt).toHaveLines([""]);
  };

  test.concurrent.each([
    ["swallow-enter", submitting, 'still parked: the prompt reads "123". Enter was sent once', 1],
    ["paint-around", submitting, "still parked", 1],
    ["enter-opens-dialog", submitting, "a dialog is open. Enter was sent once", 1],
    ["swallow-text", submitting, "text never shown", 0],
    ["none", submittingUnderDialog, "a dialog is open. Nothing was sent", 0],
  ])("names the reason under the fault %s", async (FAULT, body, message, enters) => {
    const result = (await run({ config: { env: { FAULT } }, scenarios: one(body) })).exits(1, message);
    expect(result.has("work/v1/one/home/enters") ? result.read("work/v1/one/home/enters") : "").toBe(
      "enter\n".repeat(enters),
    );
  });

  test.concurrent("sends nothing to a screen that it does not recognise", async () => {
    const code = ({ defineHost }) => ({
      hosts: {
        v1: defineHost({
          kind: "blank",
          executable: "cat",
          parts: { prompt() {} },
          prepare: ({ binary }) => ({ command: [binary], ready: () => ({ state: "ready" }) }),
        }),
      },
    });
    const result = await run({
      config: { plugin: false },
      code,
      env: { TUIPROOF_V1_BIN: undefined },
      scenarios: one(submitting),
    });
    expect(result.exits(1, "not ready: the screen has no prompt. Nothing was sent").read("v1/one/failure.txt")).toBe(
      "\n",
    );
  });
});
