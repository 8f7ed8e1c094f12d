// Gates and reports accept only good evidence.
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles } from "../../src/base/files.ts";
import { one, types } from "../support/code.ts";
import { CLI, cleanUpAfterAll, commit, Project, shoutSource, write } from "../support/project.ts";

cleanUpAfterAll();

test.concurrent("control --all takes only an assertion for a red, says where, and its rerun line works", async () => {
  const scenarios = `scenario("typo", (app) => app.typ("a"));
    scenario("wrongly-declared", { withoutPlugin: "passes" }, async (app) => {
      await expect(app.prompt).toHaveLines(["A"], { timeoutMs: 0 });
    });
    scenario("plain", async (app) => {
      expect(app.prompt.lines()).toEqual(["A"]);
    });
    scenario("refused", async (app) => {
      await app.submit("?", { timeoutMs: 200 });
    });
    scenario("early", async (app) => {
      await expect(app.prompt, "first").toHaveLines(["A"], { timeoutMs: 0 });
      // await expect(app.prompt, "commented").toHaveLines(["B"]);
      await expect(app.prompt, "second").toHaveLines(["B"]);
    });`;
  const project = new Project({ scenarios });
  const result = (await project.run(["control", "--all"])).exits(
    1,
    'app has no "typ". Did you mean "type"?',
    'At "first", main.e2e.ts:14.',
    "early on v1 never reached 1 later checkpoint (main.e2e.ts:16)",
    "1 warning,",
  );
  expect(result.verdicts).toEqual({
    typo: "fails-elsewhere",
    "wrongly-declared": "fails-unexpectedly",
    plain: "fails",
    refused: "fails",
    early: "fails",
  });
  const rerun = /Rerun: npx tuiproof (.*)/.exec(result.output)[1];
  const again = await project.start(["/bin/sh", "-c", `"$0" "$1" ${rerun} --out "$2"`, ...CLI, "OUT"]).done;
  expect(again.exits(1).verdicts).toEqual({ typo: "fails-elsewhere" });
});

const SHOUT = shoutSource()["plugin/tui.js"];
const quickly = { values: { types }, scenarios: one(({ app, expect, types }) => types(app, expect, "abc", "ABC")) };

describe("compare", () => {
  test.concurrent("proves nothing by a base that lacks what was never built", async () => {
    const project = new Project({
      ...quickly,
      config: { plugin: { path: "plugin" } },
      files: { ...shoutSource({ files: ["tui.js"] }), ".gitignore": "tui.js\n" },
    });
    commit(project.root, "all but the build");
    const result = (await project.run(["compare", "HEAD"])).exits(2, "tui.js is packed now, but is not in git");
    expect(result.verdicts).toEqual({ one: "error" });
  });

  test.concurrent("proves nothing by a flake of identical sources", async () => {
    const scenarios = one(async ({ app, expect, fs, types }) => {
      const line = fs.existsSync("ran") ? "A" : "not yet";
      fs.writeFileSync("ran", "");
      await types(app, expect, "a", line);
    });
    const project = new Project({
      ...quickly,
      scenarios,
      config: { plugin: { path: "plugin" } },
      files: shoutSource(),
    });
    commit(project.root, "all");
    (await project.run(["compare", "HEAD"])).exits(2, "is the same as now, file for file");
  });

  test.concurrent("shows what the old version had on screen", async () => {
    const files = shoutSource({}, SHOUT.replace("toUpperCase()", "repeat(1) + '-'"));
    const project = new Project({ ...quickly, config: { plugin: { path: "plugin" } }, files });
    commit(project.root, "old");
    write(project.root, shoutSource());
    const result = (await project.run(["compare", "HEAD"])).exits(0, /│ +┃ {2}a-b-c-/, 'It read ["a-b-c-"]');
    expect(result.output).not.toMatch(/Rerun|If the screen is right/);
  });
});

test.concurrent("no gate writes into the author's tree, and no mutant sees another's build state", async () => {
  const build = [
    "test ! -e node_modules/.cache/info && test ! -e ../node_modules/.info",
    "mkdir -p node_modules/.cache node_modules/tool ../node_modules",
    "touch node_modules/.cache/info ../node_modules/.info",
    "echo changed | tee node_modules/tool/index.js ../sibling/dist.js",
  ].join(" && ");
  const project = new Project({
    ...quickly,
    config: {
      plugin: { path: "plugin", build },
      mutations: [{ name: "m", file: "tui.js", find: "Upper", replace: "Lower" }],
    },
    files: {
      ...shoutSource(),
      "plugin/node_modules/tool/index.js": "mine",
      "node_modules/.keep": "",
      "sibling/dist.js": "mine",
      ".gitignore": "node_modules\n",
    },
  });
  commit(project.root, "all");
  const tree = () =>
    listFiles(project.root, (folder) => folder !== ".git").map((path) => [
      path,
      readFileSync(join(project.root, path)),
    ]);
  const before = tree();
  expect((await project.run(["mutate"])).exits(0).verdicts).toEqual({ m: "killed" });
  expect((await project.run(["compare", "HEAD"])).exits(1).verdicts).toEqual({ one: "both-pass" });
  expect(tree()).toEqual(before);
});

test.concurrent("report refuses shards of another suite or another tarball, and takes two whole suites", async () => {
  const shards = async (names, tui, ...indexes) => {
    const scenarios = ({ scenario, typesAbc, names }) => scenario.each(names)("%s", typesAbc);
    const project = new Project({
      scenarios,
      values: { names },
      config: { plugin: { path: "plugin" } },
      files: shoutSource({}, tui),
    });
    const outs = [];
    for (const index of indexes) outs.push((await project.run(["run", "--shard", `${index}/2`])).exits(0).out);
    return outs;
  };
  const [first, second] = await shards(["a", "b"], SHOUT, 1, 2);
  const otherSuite = await shards(["a", "c"], SHOUT, 1, 2);
  const [otherTarball] = await shards(["a", "b"], `${SHOUT}// changed`, 2);
  const report = (...outs) => new Project().cli(["report", ...outs, "--out", "OUT"]);
  (await report(first, otherSuite[1])).exits(2, "Shard 2/2 of v1 is missing", "it has other scenarios.");
  (await report(first, otherTarball)).exits(2, "it has another tarball.");
  (await report(first, second, ...otherSuite)).exits(0);
});
