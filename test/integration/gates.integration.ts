// The commands that show a suite able to fail.
import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  cleanUpAfterAll,
  commit,
  Project,
  run,
  scenario,
  shoutSource,
  standIn,
  TYPES_ABC,
  write,
} from "../support/project.ts";
import { FIRST, hostArchive, registry } from "../support/registry.ts";

cleanUpAfterAll();

// Behind a fence the first reading is already the settled one.
const typed = (text, line) =>
  `await app.type("${text}"); await expect(app.prompt, "typed").toHaveLines(["${line}"], { timeoutMs: 300 });`;
const SHOUTS = typed("abc", "ABC");
const DECLARED = '{ withoutPlugin: { failsAt: "typed", received: ["abc"] } }';

describe("control", () => {
  test.concurrent("passes on exactly the declared failure, which --no-plugin reports as one", async () => {
    const project = new Project({ scenarios: scenario("one", SHOUTS, DECLARED) + scenario("undeclared") });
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

  test.concurrent.each([
    ["a pass", typed("abc", "abc"), {}, 1, "passes"],
    ["another checkpoint", SHOUTS.replace('"typed"', '"other"'), {}, 1, "fails-elsewhere"],
    ["other text", typed("abd", "ABD"), {}, 1, "fails-otherwise"],
    ["a throw", 'throw new Error("typed");', {}, 1, "fails-elsewhere"],
    [
      "a host that dies at the checkpoint",
      `await app.write("abc!"); await expect(app.prompt, "typed").toHaveLines(["ABC"]);`,
      { config: { env: { FAULT: "exit" } } },
      1,
      "fails-elsewhere",
    ],
    ["a missing binary", SHOUTS, { env: { TUIPROOF_V1_BIN: "/nowhere" } }, 2, "error"],
    ["another version", SHOUTS, { env: { TUIPROOF_V1_BIN: "old" }, files: { old: standIn("1.0.0") } }, 2, "error"],
    ["a set-up failure", SHOUTS, { config: { env: { FAULT: "exit-early" } } }, 2, "error"],
    ["a provider on screen", SHOUTS, { config: { env: { FAULT: "provider" } } }, 2, "error"],
  ])("does not pass on %s", async (_, body, setup, code, verdict) => {
    const result = (await run({ ...setup, scenarios: scenario("one", body, DECLARED) }, ["control"])).exits(code);
    expect(result.verdicts).toEqual({ one: verdict });
  });

  test.concurrent("with nothing declared is an error", async () => {
    (await run({}, ["control"])).exits(2, "none declares withoutPlugin.failsAt");
  });

  test.concurrent("--all exposes a scenario that proves nothing, and prints what to paste", async () => {
    const scenarios =
      scenario("real", SHOUTS) +
      scenario("idle", typed("1", "1")) +
      scenario("known", typed("1", "1"), '{ withoutPlugin: "passes" }');
    const result = (await run({ scenarios }, ["control", "--all"])).exits(
      1,
      'withoutPlugin: { failsAt: "typed", received: ["abc"] }',
    );
    expect(result.verdicts).toEqual({ real: "fails", idle: "passes", known: "passes-as-declared" });
    expect(result.has("runs/without-plugin/report.html")).toBe(true);
  });
});

const replacing = (pairs) =>
  shoutSource(
    {},
    `export default { async tui(api) { api.onText((text) => (${JSON.stringify(pairs)})[text] ?? text); } };`,
  );
const gitState = (cwd) =>
  Bun.spawnSync(["sh", "-c", "git status --porcelain --ignored; git for-each-ref; git stash list; git worktree list"], {
    cwd,
  }).stdout.toString();

test.concurrent("compare gives each verdict, builds the old source with its own dependencies, and leaves git alone", async () => {
  const scenarios = ["fixed", "same", "never", "broke"]
    .map((name) => scenario(name, typed(name[0], name[0].toUpperCase())))
    .join("");
  const dependency = (version) => ({
    "plugin/package.json": shoutSource({ devDependencies: { tool: `file:./tool-${version}` } })["plugin/package.json"],
    [`plugin/tool-${version}/package.json`]: JSON.stringify({ name: "tool", version: `${version}.0.0` }),
  });
  const project = new Project({
    config: { plugin: { path: "plugin", build: "cp node_modules/tool/package.json built.json" } },
    scenarios,
    files: { ...replacing({ s: "S", b: "B" }), ...dependency(1) },
  });
  commit(project.root, "old");
  write(project.root, { ...replacing({ s: "S", f: "F" }), "plugin/node_modules/tool/package.json": "{}" });
  const before = gitState(project.root);
  const result = (await project.run(["compare", "HEAD", "--jobs", "2"])).exits(
    1,
    "These fail now: never on v1, broke on v1",
  );
  expect(result.verdicts).toEqual({
    fixed: "base-fails-fixed-passes",
    same: "both-pass",
    never: "both-fail",
    broke: "regressed",
  });
  expect(result.read("work/base/plugin/built.json")).toContain("1.0.0");
  (await project.run(["compare", "HEAD", "--grep", "fixed"])).exits(0);
  (await project.run(["compare", "nowhere"])).exits(2, 'Finding the commit "nowhere" failed');
  expect(gitState(project.root)).toBe(before);
});

test.concurrent("mutate tells killed, survived and invalid apart, in a copy", async () => {
  const mutation = (name, find, replace) => ({ name, file: "plugin/tui.js", find, replace });
  const mutations = [
    mutation("quiet", ".toUpperCase()", ""),
    mutation("comment", "A plugin", "$&"),
    mutation("broken", "api.onText", "api.nothing"),
  ];
  const project = new Project({
    config: { plugin: { path: "plugin", build: "touch built" }, mutations },
    files: shoutSource(),
    scenarios: scenario("one", SHOUTS) + scenario("two", SHOUTS),
  });
  const result = (await project.run(["mutate"])).exits(1, "1 of 3 mutants killed");
  expect(result.verdicts).toEqual({ quiet: "killed", comment: "survived", broken: "invalid" });
  expect(result.receipt("runs/mutant-quiet/v1").scenarios.map(({ status }) => status)).toEqual(["failed", "not-run"]);
  expect(existsSync(join(project.root, "plugin/built"))).toBe(false);
  const only = (one) => ({
    config: { plugin: { path: "plugin" }, mutations: [one] },
    files: shoutSource(),
    scenarios: scenario("one", SHOUTS) + scenario("two", typed("1", "1")),
  });
  expect((await run(only(mutations[0]), ["mutate", "--all"])).exits(0).summary.verdicts[0].scenarios).toEqual({
    one: "failed",
    two: "passed",
  });
  (await run(only(mutation("vague", "text", "")), ["mutate"])).exits(2, "exactly once, but matches 2 times");
});

test.concurrent("--repeat shows the rate, and groups failures by checkpoint", async () => {
  const body = `fs.appendFileSync("count", "x"); await app.type(fs.statSync("count").size === 2 ? "x" : ""); ${SHOUTS}`;
  const result = (await run({ scenarios: scenario("one", body) }, ["run", "--repeat", "3"])).exits(
    1,
    '2/3 passed; 1× at "typed"',
  );
  expect(result.summary).toMatchObject({
    runs: ["repeat-1", "repeat-2", "repeat-3"],
    verdicts: [{ verdict: "flaky" }],
  });
});

test.concurrent.each([
  ["names the first bad release", "1.99.1", 0, "The first bad release is 1.99.3"],
  ["says when a missing release leaves a range", "1.99.2", 1, "one of 1.99.2, 1.99.3"],
])("bisect %s", async (_, gone, code, message) => {
  const release = (version) => {
    const script = standIn(version).replace("exec", version >= "1.99.3" ? "FAULT=swallow-text exec" : "exec");
    return {
      version,
      serve: version === gone ? "gone" : undefined,
      bytes: hostArchive(FIRST, version, { "package/bin/opencode": script }),
    };
  };
  using server = registry([0, 1, 2, 3, 4].map((patch) => release(`1.99.${patch}`)));
  const project = new Project({ env: { npm_config_registry: server.url }, scenarios: scenario("one", SHOUTS) });
  (await project.run(["bisect", "--good", "1.99.0", "--bad", "1.99.4"])).exits(code, message);
  if (!code)
    (await project.run(["bisect", "--good", "1.99.3", "--bad", "1.99.4"])).exits(1, "--good 1.99.3 is not confirmed");
});

test.concurrent("a mutant whose run ends in error is not killed", async () => {
  const mutations = [{ name: "fatal", file: "tui.js", find: "api.onText", replace: "process.exit(1); api.onText" }];
  const result = await run(
    { config: { plugin: { path: "plugin" }, mutations }, files: shoutSource(), scenarios: scenario("one", TYPES_ABC) },
    ["mutate"],
  );
  expect(result.exits(2).verdicts).toEqual({ fatal: "error" });
});
