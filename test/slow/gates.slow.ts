// The commands that show a suite able to fail, on real hosts.
import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { literal } from "../support/code.ts";
import { cleanUpAfterAll, commit, Project, ROOT, run, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

/** A plugin that types a word of its own on each of its control keys. `words` is copied into it, and gives them. */
const plugin = (words, values = {}) => ({
  "package.json": JSON.stringify({
    name: "words",
    version: "1.0.0",
    type: "module",
    files: ["tui.js"],
    exports: { "./tui": "./tui.js" },
  }),
  "tui.js": `import * as fs from "node:fs";
    const start = ({ renderer, app: { version } }) => {
      const words = ${literal(words)}({ fs, version, ...${literal(values)} });
      renderer.keyInput.prependListener("keypress", ({ ctrl, name }) => ctrl && words[name] && renderer.currentFocusedEditor.insertText(words[name]));
    };
    export default { id: "words", tui: async (api) => start(api), setup: start };`,
});

/** A scenario for each name, which presses that control key and wants the word "yes". */
const pressing = (keys) => ({
  values: { keys },
  scenarios: ({ scenario, expect, keys }) => {
    for (const [name, key] of Object.entries(keys))
      scenario(name, async (app) => {
        await app.type("-");
        await app.keys(`<C-${key}>`);
        await expect(app.prompt, "word").toHaveLines(["-yes"], { timeoutMs: 1500 });
      });
  },
});

test.concurrent("every mutant of vimlite is killed on both hosts", async () => {
  const result = (
    await run({ real: true }, ["mutate", "v1", "v2", "--config", join(ROOT, "examples/vimlite/tuiproof.config.ts")])
  ).exits(0, "16 of 16 mutants killed");
  for (const host of ["v1", "v2"]) {
    const { scenarios } = result.receipt(`runs/mutant-paste-ordering.${host}/${host}`);
    const killer = scenarios.find(({ status }) => status === "failed");
    expect([killer.name, killer.checkpoints.at(-1).received]).toEqual(["question-paste", ["hello worlXd"]]);
  }
});

test.concurrent("with w a no-op, word-motion fails with its evidence and the scenarios without w pass", async () => {
  const project = new Project({ real: true, config: { scenarios: join(ROOT, "test/e2e/editing.e2e.ts") } });
  cpSync(join(ROOT, "examples/vimlite/src"), join(project.root, "src"), { recursive: true });
  const motions = readFileSync(join(project.root, "src/motions.ts"), "utf8").replace(
    "to: nextWord",
    "to: (_, at) => at",
  );
  write(project.root, {
    "src/motions.ts": motions,
    "package.json": readFileSync(join(ROOT, "examples/vimlite/package.json")),
  });
  const result = (await project.run(["run", "--grep", "cold|word|undo"])).exits(1, "+ Xone·two·three");
  for (const host of ["v1", "v2"]) {
    expect(result.receipt(host).scenarios.map(({ status }) => status)).toEqual(["passed", "failed", "passed"]);
    expect(result.read(host, "word-motion/failure.txt")).toContain("Xone two three");
  }
});

test.concurrent("compare gives each of its verdicts", async () => {
  const project = new Project({
    real: true,
    ...pressing({ fixed: "y", same: "g", never: "l", broke: "q" }),
    files: plugin(() => ({ g: "yes", q: "yes" })),
  });
  commit(project.root, "old");
  write(
    project.root,
    plugin(() => ({ g: "yes", y: "yes" })),
  );
  const { verdicts } = (await project.run(["compare", "HEAD", "v2"])).exits(1);
  expect(verdicts).toEqual({
    fixed: "base-fails-fixed-passes",
    same: "both-pass",
    never: "both-fail",
    broke: "regressed",
  });
});

test.concurrent("control --all exposes a scenario that proves nothing", async () => {
  const scenarios = ({ scenario, expect }) => {
    scenario("real", async (app) => {
      await app.type("-");
      await app.keys("<C-y>");
      await expect(app.prompt, "word").toHaveLines(["-yes"], { timeoutMs: 1500 });
    });
    scenario("idle", async (app) => {
      await app.type("a");
      await expect(app.prompt).toHaveLines(["a"]);
    });
  };
  const result = await run({ real: true, scenarios, files: plugin(() => ({})) }, ["control", "--all", "v2"]);
  expect(result.exits(1).verdicts).toEqual({ real: "fails", idle: "passes" });
});

test.concurrent("--repeat exposes a plugin that fails one time in three", async () => {
  const shared = temporary();
  const project = new Project({ real: true, config: { confine: { write: [shared] } }, ...pressing({ flaky: "y" }) });
  const words = ({ fs, count }) => {
    fs.appendFileSync(count, "x");
    return fs.statSync(count).size % 3 ? { y: "yes" } : {};
  };
  write(project.root, plugin(words, { count: join(shared, "count") }));
  (await project.run(["run", "v2", "--repeat", "3"])).exits(1, '2/3 passed; 1× at "word"');
});

test.concurrent("bisect finds the release at which a plugin starts to fail", async () => {
  const files = plugin(({ version }) => (Bun.semver.order(version, "1.18.34") < 0 ? { y: "yes" } : {}));
  const project = new Project({ real: true, ...pressing({ works: "y" }), files });
  (await project.run(["bisect", "--good", "1.18.33", "--bad", "1.19.6"])).exits(0, "The first bad release is 1.18.34.");
});
