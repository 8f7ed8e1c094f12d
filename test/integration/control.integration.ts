import { describe, expect, test } from "bun:test";
import { one, types } from "../support/code.ts";
import { cleanUpAfterAll, Project, run, standIn } from "../support/project.ts";

cleanUpAfterAll();

const shouts = ({ app, expect, types }) => types(app, expect, "abc", "ABC");
const DECLARED = { withoutPlugin: { failsAt: "typed", received: ["abc"] } };

describe("control", () => {
  test.concurrent("passes on exactly the declared failure, which --no-plugin reports as one", async () => {
    const project = new Project({
      values: { types, DECLARED },
      scenarios: ({ scenario, expect, typesAbc, types, DECLARED }) => {
        scenario("one", DECLARED, (app) => types(app, expect, "abc", "ABC"));
        scenario("undeclared", typesAbc);
      },
    });
    const result = (await project.run(["control"])).exits(0);
    expect(result.verdicts).toEqual({ one: "fails-as-declared" });
    expect(result.receipt()).toMatchObject({
      status: "failed",
      plugin: null,
      scenarios: [{ providersDisabled: true, probes: { "load-state": expect.any(String) } }],
    });
    (await project.run(["run"], { env: { TUIPROOF_NO_PLUGIN: "1" } })).exits(1, "+ abc");
    (await project.run(["run", "--no-plugin"])).exits(1, "--no-plugin");
  });

  test.concurrent("shows what a poll threw, and takes no typo there for a good red", async () => {
    const scenarios = ({ scenario, expect }) => {
      const options = { withoutPlugin: { failsAt: "read" } };
      const polls = (get) => expect.poll(get, "read", { timeoutMs: 100 }).toBe(1);
      scenario("typo", options, (app) => polls(() => app.prompt.linez()));
      scenario("absent", options, () => polls(() => [][0].length));
      scenario("plain", options, () => expect(0).toBe(1));
    };
    const result = (await run({ scenarios }, ["control"])).exits(1, "by a typo", "use expect.poll");
    expect(result.verdicts).toEqual({ typo: "fails-elsewhere", absent: "fails-as-declared", plain: "fails-elsewhere" });
    expect(result.summary.verdicts.find(({ name }) => name === "absent").detail).toContain("Reading it threw");
  });

  test.concurrent.each([
    ["a pass", ({ app, expect, types }) => types(app, expect, "abc", "abc"), {}, 1, "passes"],
    [
      "another checkpoint",
      async ({ app, expect }) => {
        await app.type("abc");
        await expect(app.prompt, "other").toHaveLines(["ABC"], { timeoutMs: 300 });
      },
      {},
      1,
      "fails-elsewhere",
    ],
    ["other text", ({ app, expect, types }) => types(app, expect, "abd", "ABD"), {}, 1, "fails-otherwise"],
    [
      "a throw",
      async () => {
        throw new Error("typed");
      },
      {},
      1,
      "fails-elsewhere",
    ],
    [
      "a host that dies at the checkpoint",
      async ({ app, expect }) => {
        await app.write("abc!");
        await expect(app.prompt, "typed").toHaveLines(["ABC"]);
      },
      { config: { env: { FAULT: "exit" } } },
      1,
      "fails-elsewhere",
    ],
    ["a missing binary", shouts, { env: { TUIPROOF_V1_BIN: "/nowhere" } }, 2, "error"],
    ["another version", shouts, { env: { TUIPROOF_V1_BIN: "old" }, files: { old: standIn("1.0.0") } }, 2, "error"],
    ["a set-up failure", shouts, { config: { env: { FAULT: "exit-early" } } }, 2, "error"],
    ["a provider on screen", shouts, { config: { env: { FAULT: "provider" } } }, 2, "error"],
  ])("does not pass on %s", async (_, body, setup, code, verdict) => {
    const result = (await run({ ...setup, values: { types }, scenarios: one(body, DECLARED) }, ["control"])).exits(
      code,
    );
    expect(result.verdicts).toEqual({ one: verdict });
  });

  test.concurrent("with nothing declared is an error", async () => {
    (await run({}, ["control"])).exits(2, "none declares withoutPlugin.failsAt");
  });

  test.concurrent("--all exposes a scenario that proves nothing, and prints what to paste", async () => {
    const scenarios = ({ scenario, expect, types }) => {
      scenario("real", (app) => types(app, expect, "abc", "ABC"));
      scenario("idle", (app) => types(app, expect, "1", "1"));
      scenario("known", { withoutPlugin: "passes" }, (app) => types(app, expect, "1", "1"));
    };
    const result = (await run({ scenarios, values: { types } }, ["control", "--all"])).exits(
      1,
      'withoutPlugin: { failsAt: "typed", received: ["abc"] }',
    );
    expect(result.verdicts).toEqual({ real: "fails", idle: "passes", known: "passes-as-declared" });
    expect(result.has("runs/without-plugin/report.html")).toBe(true);
  });
});
