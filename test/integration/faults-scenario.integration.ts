import { describe, expect, test } from "bun:test";
import { one } from "../support/code.ts";
import { expectFault, run } from "../support/faults.ts";
import { cleanUpAfterAll } from "../support/project.ts";

cleanUpAfterAll();

describe("the scenario", () => {
  const short = { timeouts: { scenarioMs: 7000, cleanupMs: 1000 } };
  test.concurrent.each([
    [
      "throws",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        throw new Error("mine");
      }),
      1,
      /The body threw: mine/,
    ],
    [
      "never returns",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        await new Promise(() => {});
      }, short),
      1,
      /timed out after 7000 ms/,
    ],
    [
      "spins",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        for (;;);
      }, short),
      1,
      /timed out after 7000 ms. Its body never yielded/,
    ],
    [
      "calls process.exit",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        process.exit(0);
      }),
      2,
      /called process.exit\(0\)/,
    ],
    [
      "calls process.exit and catches it",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        try {
          process.exit(0);
        } catch {}
      }),
      2,
      /called process.exit\(0\)/,
    ],
    [
      "kills its worker",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        process.kill(process.pid, "SIGKILL");
      }),
      2,
      /worker was killed by SIGKILL and left no result/,
    ],
    [
      "leaves a checkpoint un-awaited",
      one(async ({ app, expect, typesAbc }) => {
        await typesAbc(app);
        expect(app.prompt, "loose").toHaveLines(["no"]);
      }),
      2,
      /"loose" was not awaited/,
    ],
    [
      "leaves un-awaited a step that ends in time",
      one(async ({ app, typesAbc }) => {
        app.keys("<Left>");
        await typesAbc(app);
      }),
      2,
      /keys\("<Left>"\) was not awaited/,
    ],
    [
      "leaves a rejection unhandled",
      one(async ({ app, typesAbc }) => {
        Promise.reject(new Error("stray"));
        await typesAbc(app);
      }),
      2,
      /left a rejection or an exception unhandled/,
    ],
    [
      "leaves a rejection unhandled as it returns",
      one(async ({ app, typesAbc }) => {
        await typesAbc(app);
        Promise.reject(new Error("stray"));
      }),
      2,
      /unhandled/,
    ],
    [
      "has no checkpoint",
      one(async ({ app, expect }) => {
        await app.type("abc");
        expect(1).toBe(1);
      }),
      2,
      /has no checkpoint/,
    ],
    [
      "catches a failed checkpoint",
      one(async ({ app, expect, typesAbc }) => {
        await expect(app.prompt, "no")
          .toHaveLines(["x"], { timeoutMs: 0 })
          .catch(() => {});
        await typesAbc(app);
      }),
      1,
      /Checkpoint "no" failed/,
    ],
    [
      "gives a checkpoint a name of two lines",
      one(async ({ app, expect }) => {
        await expect(app.prompt, "a\nb").toHaveLines([""]);
      }),
      2,
      /cannot take "a\\nb". name: must be one line/,
    ],
    [
      "expects a trailing space",
      one(async ({ app, expect }) => {
        await expect(app.prompt).toHaveLines(["a "]);
      }),
      2,
      /trailing space/,
    ],
  ])("%s", async (_, scenarios, code, message) => {
    expectFault(await run({ scenarios }), code, message);
  });

  test.concurrent("one that kills its worker costs only itself, on the portable path too", async () => {
    const scenarios = ({ scenario, typesAbc }) => {
      scenario("one", async (app) => {
        await typesAbc(app);
        process.kill(process.pid, "SIGKILL");
      });
      scenario("two", typesAbc);
    };
    const result = (await run({ scenarios, env: { TUIPROOF_PORTABLE: "1" } }, { graceMs: 3000 })).exits(2);
    expect(result.receipt().scenarios.map(({ status }) => status)).toEqual(["error", "passed"]);
    expect(result.record().checkpoints).toMatchObject([{ name: "typed", status: "passed" }]);
  });

  test.concurrent.each([
    ["has a syntax error", "scenario(((", /main.e2e.ts cannot be imported.*main.e2e.ts:3/s],
    [
      "hangs at import",
      async () => {
        await new Promise(() => setInterval(() => {}, 99));
      },
      /import of .*main.e2e.ts did not end within 4000 ms/,
    ],
    [
      "spins at import",
      () => {
        for (;;);
      },
      /import of .*main.e2e.ts did not end within 4000 ms/,
    ],
    [
      "exits at import",
      ({ scenario, typesAbc }) => {
        scenario("one", typesAbc);
        process.exit(0);
      },
      /called process.exit/,
    ],
    [
      "has a duplicate name",
      ({ scenario, typesAbc }) => {
        scenario("same", typesAbc);
        scenario("Same", typesAbc);
      },
      /"Same" is a duplicate/,
    ],
    ["has a blank name", ({ scenario, typesAbc }) => scenario(" ", typesAbc), /name " " must be one line/],
    ["has an unknown option", one(async () => {}, { modle: true }), /unknown key "modle". Did you mean "model"\?/],
    ["is not there", "", /No scenario is selected/],
  ])("%s", async (_, scenarios, message) => {
    const result = (await run({ scenarios, config: { timeouts: { startupMs: 4000 } } })).exits(2, message);
    expect(result.receipt()).toMatchObject({
      status: "error",
      scenarios: [],
      error: { message: expect.stringMatching(message) },
    });
  });
});
