// The run directory.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/base/files.ts";
import { CLI, cleanUpAfterAll, FIXTURES, Project, run, write } from "../support/project.ts";

cleanUpAfterAll();

test.concurrent("a pass leaves receipts, checkpoints and reports, and no work/", async () => {
  // Text, since the receipt quotes the checkpoint's line.
  const scenarios = `async function typesAbc(app) {
      await app.type("abc");
      await expect(app.prompt, "typed").toHaveLines(["ABC"]);
    }
    scenario("one", async (app) => {
      await typesAbc(app);
      Bun.spawnSync(["sh", "-c", "find . -path '*shout/tui.js' -delete"], { cwd: app.home });
    });
    scenario("two", typesAbc);
    scenario("three", { cold: true }, typesAbc);`;
  const result = (await run({ scenarios }, ["run", "--no-ahead"])).exits(
    0,
    /^Run directory: .*\nReceipt: .*v1\/receipt.json\n/,
  );
  expect(readdirSync(result.out).sort()).toEqual(["junit.xml", "report.html", "run.log", "summary.json", "v1"]);
  expect(result.read("run.log")).toBe(result.output);
  expect(result.read("v1/one/01-typed.txt")).toContain("┃  ABC");
  expect(result.receipt().plugin.files["tui.js"]).toBe(sha256(readFileSync(join(FIXTURES, "shout/tui.js"))));
  expect(result.receipt().scenarios.map(({ install }) => install)).toEqual(["cold", "copied", "cold"]);
  expect(result.record()).toMatchObject({
    providersDisabled: true,
    installedMatches: true,
    checkpoints: [
      {
        name: "typed",
        expected: ["ABC"],
        received: ["ABC"],
        alreadyTrue: false,
        source: { line: 5, text: 'await expect(app.prompt, "typed").toHaveLines(["ABC"]);' },
      },
    ],
  });
});

test.concurrent("--out is refused in the checkout, under a host's config, and when it is not empty", async () => {
  const project = new Project();
  write(project.base, { "full/mine": "kept", "configured/opencode.json": "{}" });
  const into = (out) => project.run(["run"], { out: join(project.base, out) });
  (await into("project/out")).exits(2, "is inside the checkout");
  (await into("configured/deep/out")).exits(2, "opencode.json, which a host would read");
  expect((await into("full")).exits(2, "must be new or empty").read("mine")).toBe("kept");
  (await into("odd: é path")).exits(0);
});

test.concurrent("--reporter json gives the result alone on standard output, even when there is no run", async () => {
  const scenarios = ({ scenario, expect, typesAbc }) => {
    scenario("good", typesAbc);
    scenario("bad", async (app) => {
      console.log("noise");
      await app.type("x");
      await expect(app.prompt, "typed").toHaveLines(["y"], { timeoutMs: 0 });
    });
  };
  const project = new Project({ scenarios, env: { GITHUB_ACTIONS: "true" } });
  const json = async (code, ...args) => {
    const command = ["sh", "-c", '"$@" 2>/dev/null', "-", ...CLI, "run", "--reporter", "json", ...args];
    return JSON.parse((await project.start(command).done).exits(code).output);
  };
  expect(await json(1, "--out", "OUT")).toMatchObject({
    status: "failed",
    exitCode: 1,
    scenarios: [
      { host: "v1", name: "good", status: "passed", error: null },
      {
        name: "bad",
        error: { kind: "checkpoint" },
        checkpoint: { name: "typed", expected: ["y"], received: ["X"] },
        inputs: ['type("x")'],
        screen: expect.arrayContaining(["  ┃  X"]),
      },
    ],
  });
  expect(await json(2, "v9")).toMatchObject({ status: "error", error: { message: expect.stringContaining("v9") } });
});
