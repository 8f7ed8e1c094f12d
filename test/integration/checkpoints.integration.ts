import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, Project, run } from "../support/project.ts";

cleanUpAfterAll();

describe("settling", () => {
  test.concurrent.each([
    [
      "one that was already true",
      one(async ({ app, expect, typesAbc }) => {
        await typesAbc(app);
        await app.type("!");
        await expect(app.prompt, "stale").toHaveLines(["ABC"]);
        await app.type("x");
      }),
    ],
    [
      "a .not",
      one(async ({ app, expect }) => {
        await app.type("a!");
        await expect(app.prompt, "stale").not.toHaveLines(["ALATE"]);
        await app.type("x");
      }),
    ],
    [
      "the last one",
      one(async ({ app, expect }) => {
        await app.type("a!");
        await expect(app.prompt, "stale").toHaveLines(["A"]);
      }),
    ],
    [
      "one with holdMs",
      one(async ({ app, expect }) => {
        await app.type("a!");
        await expect(app.prompt, "stale").toHaveLines(["A"], { holdMs: 1000 });
        await app.type("x");
      }),
    ],
    [
      "any under window",
      one(
        async ({ app, expect }) => {
          await app.type("a!");
          await expect(app.prompt, "stale").toHaveLines(["A"]);
          await app.type("x");
        },
        { settle: "window" },
      ),
    ],
  ])("a plugin's timer fails %s", async (_, scenarios) => {
    const record = (await run({ config: { env: { FAULT: "late" } }, scenarios })).exits(1).record();
    expect(record.checkpoints.at(-1)).toMatchObject({
      name: "stale",
      status: "failed",
      received: [expect.stringContaining("LATE")],
    });
  });

  test.concurrent("a scenario whose checkpoints were all true already is marked, with a warning", async () => {
    const scenarios = one(async ({ app, expect }) => {
      await app.keys("<Left>");
      await expect(app.prompt, "empty").toHaveLines([""]);
    });
    const result = (await run({ scenarios })).exits(0, "may prove nothing");
    expect(result.record().checkpoints[0].alreadyTrue).toBe(true);
  });

  test.concurrent("an absent locator fails .not too, and several matches are shown", async () => {
    const scenarios = ({ scenario, expect }) => {
      scenario("absent", async (app) => {
        await app.type("?");
        await expect(app.dialog).toBeVisible();
        await expect(app.prompt).not.toBeVisible();
        await expect(app.prompt).not.toHaveLines(["x"], { timeoutMs: 0 });
      });
      scenario("several", async (app) => {
        await app.type("zq zq");
        await expect(app.prompt.getByText("ZQ")).toHaveCount(2);
        await expect(app.prompt.getByText("ZQ")).toBeVisible({ timeoutMs: 0 });
      });
    };
    const result = (await run({ scenarios })).exits(
      1,
      "It is not on screen",
      /2 matches.*\n.*row 20, column 5.*\n.*row 20, column 8/,
    );
    for (const { checkpoints } of result.receipt().scenarios)
      expect(checkpoints.findIndex(({ status }) => status === "failed")).toBe(checkpoints.length - 1);
  });
});

test.concurrent("a snapshot fails when missing, is written on request, matches with CRLF, and fails when it differs", async () => {
  const project = new Project({
    scenarios: one(async ({ app, expect }) => {
      await app.type(`took ${process.env.WORD ?? Date.now()}`);
      await expect(app.prompt, "shot").toMatchSnapshot({ styles: true, mask: [/\d+/] });
    }),
  });
  const path = join(project.root, "test/e2e/main.e2e.ts.snapshots/one.shot.v1.txt");
  (await project.run()).exits(1, "is missing. Write it with --update-snapshots");
  expect(existsSync(path)).toBe(false);
  (await project.run(["run", "--update-snapshots"])).exits(0);
  const saved = readFileSync(path, "utf8");
  expect(saved).toBe(`TOOK ${"░".repeat(13)}\n--- styles (row, columns), blanks included ---\n0 0-17: fg=7\n`);
  writeFileSync(path, `\ufeff${saved.replaceAll("\n", "\r\n")}`);
  (await project.run()).exits(0);
  (await project.run(["run"], { env: { WORD: "ages" } })).exits(1, "+ TOOK·AGES");
});
