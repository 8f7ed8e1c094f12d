import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUpAfterAll, commit, FIXTURES, Project, ROOT, run, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const hosts = { claude: "claude-code@2.1.358" };
const EXAMPLE = join(ROOT, "examples/claude-plugin");
const fixture = (name) => join(FIXTURES, "claude-code", name);

function smoke(plugin, ...args) {
  const project = new Project({ real: true });
  return project.run(["smoke", plugin, ...args], { cwd: project.base });
}

function copyOfExample(files = {}) {
  const folder = temporary();
  cpSync(EXAMPLE, folder, { recursive: true });
  return write(folder, files);
}

function expectDiagnosis(result, message) {
  expect(result.exits(1).summary.verdicts, result.output).toMatchObject([
    { host: "claude", verdict: "does-not-load", detail: expect.stringMatching(message) },
  ]);
}

test.each([
  ["bad-manifest", /refuses to install it/],
  ["mod-throws", /hooks\/register.js threw as it was loaded: boom in register/],
  ["mod-import-missing", /hooks\/register.js imports hooks\/helper.js, which is not in the tarball/],
  ["hook-event-misspelled", /Its PreToolUs hook would never run/],
  ["server-throws", /Its MCP server "notes" did not start: Error: boom in the server/],
  ["misplaced-commands", /Move it to commands\/hi.md/],
  ["nothing", /finds nothing in it/],
])("smoke diagnoses %s", async (name, message) => expectDiagnosis(await smoke(fixture(name)), message));

test("smoke diagnoses a hook that is not executable, once it has run", async () => {
  const result = (await smoke(fixture("hook-not-executable"))).exits(1, "It runs stop.sh, which is not executable");
  expect(result.summary.verdicts).toMatchObject([{ verdict: "throws", detail: expect.stringMatching(/status 126/) }]);
});

test("smoke diagnoses a script that git ignores", async () => {
  const folder = copyOfExample({ ".gitignore": "guard.mjs" });
  commit(folder, "first");
  const result = (await smoke(folder)).exits(1, "It runs hooks/guard.mjs, which git ignores");
  const detail = expect.stringMatching(/Cannot find module .*guard\.mjs/);
  expect(result.summary.verdicts).toMatchObject([{ verdict: "throws", detail }]);
});

const hooks = (event, command, matcher) => ({
  "hooks/hooks.json": JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ type: "command", command }] }] } }),
});
const OWN_SCRIPT = 'bash "$CLAUDE_PLUGIN_ROOT/check.sh"';
const serverWith = (list, capabilities = "{ tools: {} }") => ({
  ".mcp.json": readFileSync(join(fixture("faulty"), ".mcp.json"), "utf8"),
  "server.mjs": readFileSync(join(fixture("faulty"), "server.mjs"), "utf8")
    .replace(/"tools\/list":.*/, "")
    .replace("{ tools: {} }", capabilities)
    .replace("-32601", list),
});

test.each([
  ["a server with no list of tools", serverWith("-32601"), "partly-dead", /"frail" does not list its tools/],
  ["a server whose list fails", serverWith("-32603"), "partly-dead", /"frail" does not list its tools/],
  ["a server that says it has no tools", serverWith("-32601", "{}"), "works", /mcp/],
  ["a bad matcher", hooks("PreToolUse", "true", "Bash("), "partly-dead", /"Bash\(" is no regular expression/],
  ["a hook with a syntax error", { ...hooks("PreToolUse", OWN_SCRIPT), "check.sh": "fi" }, "throws", /syntax error/],
  [
    "a hook that refuses a user's syntax error",
    { ...hooks("PreToolUse", OWN_SCRIPT), "check.sh": "echo fi > theirs.sh; bash -n theirs.sh" },
    "works",
    /theirs.sh/,
  ],
  ["a skill in lower case", { "commands/hi.md": "Say hi.", "skills/a/skill.md": "A." }, "works", /names have a case/],
  ["a hook that refuses the prompt", hooks("UserPromptSubmit", "echo no >&2; exit 2"), "works", /refuses the prompt/],
  [
    "parts under wrong names",
    { "commands/hi.md": "Say hi.", "skills/tidy.md": "Tidy.", "skills/a/SKILLS.md": "A.", "mcp.json": "{}" },
    "works",
    /Name it SKILL.md.*Move it to skills\/tidy\/SKILL.md.*Name it .mcp.json/s,
  ],
])("smoke judges %s", async (_, files, verdict, message) => {
  const result = await smoke(write(temporary(), { ".claude-plugin/plugin.json": '{ "name": "a" }', ...files }));
  expect(Object.values(result.exits(verdict === "works" ? 0 : 1, message).verdicts)).toEqual([verdict]);
});

test("a scenario's end waits for a Stop hook", async () => {
  const path = write(temporary(), {
    ".claude-plugin/plugin.json": '{ "name": "a" }',
    ...hooks("Stop", "sleep 2; echo late >&2; exit 1"),
  });
  const scenarios = ({ scenario, expect }) =>
    scenario("one", { model: true }, async (app) => {
      app.model.reply().text("Done.");
      await app.submit("Go.");
      await expect(app.transcript).toContainText("Done.");
    });
  (await run({ real: true, config: { hosts, plugin: { path } }, scenarios })).exits(1, /Stop hook exited .*: late/);
});

test("smoke takes a plugin with no manifest, at its marketplace's root too", async () => {
  const marketplace = { name: "shop", owner: { name: "a" }, plugins: [{ name: "hi", source: "./plugins/hi" }] };
  const folder = write(temporary(), {
    ".claude-plugin/marketplace.json": JSON.stringify(marketplace),
    "plugins/hi/commands/hi.md": "Say hi.",
  });
  expect((await smoke(folder)).exits(0).summary.verdicts).toMatchObject([{ host: "claude.hi", verdict: "works" }]);
  expect((await smoke(join(folder, "plugins/hi"), "--strict")).exits(0).record("claude").loaded).toEqual(["commands"]);
});

test("turns go as scripted, and nothing else is reached", async () => {
  const scenarios = ({ scenario, expect }) => {
    scenario("forms", { model: true, viewport: { cols: 50, rows: 30 } }, async (app) => {
      app.model.reply().shell("touch made");
      app.model.reply().question("Which one?", ["Tea", "Rice"]);
      app.model.reply().text("Noted.");
      await app.submit("one\ntwo\nthree\nfour\nfive");
      await expect(app.permission).toContainText("touch made");
      await app.keys("<CR>");
      await expect(app.question).toContainText("Which one?");
      await app.keys("<Down><Down>");
      await expect(app.answer).toHaveLines([""]);
      await app.type("Soup");
      await expect(app.answer).toHaveLines(["Soup"]);
      await app.keys("<CR>");
      await expect(app.transcript).toContainText("Noted.");
      expect(app.model.requests[0].lastUserText).toBe("one\ntwo\nthree\nfour\nfive");
      expect(app.model.requests[2].toolResults[0]).toContain("Soup");
      const calls = async () => (await app.session.toolCalls()).map(({ name, state }) => `${name} ${state}`);
      await expect.poll(calls).toEqual(["Bash completed", "AskUserQuestion completed"]);
      expect(app.model.sideRequests).toHaveLength(1);
    });

    const statusLine = { type: "command", command: `grep -o '"used_percentage":[0-9]*'` };
    scenario("holds", { model: { context: 200_000 }, hostConfig: { statusLine } }, async (app) => {
      app.model.reply().subagent("Look around", { agent: "faulty:scout" });
      app.model.reply({ when: "Look around" }).text("Nothing here.");
      app.model.reply().text("It is back.").usage({ input: 50_000, output: 10 });
      await app.submit("Send the scout.");
      await expect(app.footer).toContainText('"used_percentage":25');
      expect(app.model.requests[1].system).toContain("You are the scout.");
      await expect.poll(async () => (await app.session.children())[0]?.messages.at(-1).text).toBe("Nothing here.");
      const turn = app.model.reply().text("first half\n").hold().text("second half");
      await app.submit("Go on.");
      await turn.held;
      await expect(app.transcript).toContainText("first half");
      await expect.poll(() => app.session.status()).toBe("busy");
      await app.keys("<Esc>");
      await expect.poll(() => turn.aborted).toBe(true);
      app.model.reply({ side: "compaction" }).text("<summary>The gist.</summary>");
      await app.submit("/compact");
      await expect(app.transcript).toContainText("Compacted");
    });

    scenario("restart", { model: true, pluginOptions: { words: ["a", "b"], size: 3 } }, async (app) => {
      app.model.reply().shell("echo toast");
      app.model.reply().text("Said.");
      await app.submit("Say it.");
      await expect(app.toast).toHaveLines(["faulty", "Well done"]);
      await expect(app.transcript).toContainText("Said.");
      await app.restart();
      await expect(app.transcript).toHaveLines(['∷ faulty: options: [["a","b"],3]']);
      await app.submit("/model");
      await expect(app.dialog).toContainText("Select model");
    });
  };
  const config = { hosts, plugin: { path: fixture("faulty") }, alongside: [EXAMPLE] };
  const result = (await run({ real: true, config, scenarios }, ["run", "--strict"])).exits(0, "3 passed");
  expect(result.record("claude").loaded).toEqual(["skills", "agents", "hooks", "mcp", "mod"]);
});

test("what fails after the load is the plugin's error", async () => {
  const scenarios = ({ scenario, expect }) => {
    const hostConfig = { permissions: { allow: ["mcp__plugin_faulty_frail"] } };
    scenario.each([
      ["hook", "Bash", { command: "echo hook" }],
      ["mod", "Bash", { command: "echo mod" }],
      ["call", "mcp__plugin_faulty_frail__die", {}],
      ["idle", "mcp__plugin_faulty_frail__die", { later: true }],
    ])("%s", { model: true, hostConfig }, async (app, _, tool, input) => {
      app.model.reply().tool(tool, input);
      app.model.reply().hold();
      await app.submit("Go.");
      await expect(app.transcript).toContainText("never said");
    });
  };
  const result = (await run({ real: true, config: { hosts, plugin: { path: fixture("faulty") } }, scenarios })).exits(
    1,
  );
  const errors = result.receipt("claude").scenarios.map(({ name, error }) => [name, `${error.kind}: ${error.message}`]);
  const death = expect.stringMatching(/^plugin-error: .*boom in the server\n.*server.mjs:5.*MCP server "frail"/s);
  expect(Object.fromEntries(errors), result.output).toMatchObject({
    hook: expect.stringMatching(/^plugin-error: .*RangeError: boom in the hook\n.*crash.mjs:5.*PreToolUse:Bash hook/s),
    mod: expect.stringMatching(/^plugin-error: .*TypeError: boom in the mod\n\(its mod's tool.call hook\)/),
    call: death,
    ...(process.platform === "linux" && { idle: death }),
  });
});

test("options and settings that cannot hold are refused", async () => {
  const scenarios = ({ scenario, expect }) => {
    const refused = [
      { pluginOptions: { colour: 1 } },
      { pluginOptions: { size: 9 } },
      { env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" } },
      { hostConfig: { apiKeyHelper: "true" } },
      { hostConfig: { env: { NO_PROXY: "localhost" } } },
      { files: { ".claude/settings.json": '{ "env": { "DISABLE_AUTOUPDATER": "0" } }' } },
      { model: { cost: { input: 1 } } },
    ];
    for (const [index, options] of refused.entries())
      scenario(`${index}`, options, (app) => expect(app.prompt).toHaveLines([""]));
  };
  (await run({ real: true, config: { hosts, plugin: { path: fixture("faulty") } }, scenarios })).exits(
    2,
    'no option "colour" in its userConfig. It has words, size.',
    "must be at most 5",
    "setting ANTHROPIC_BASE_URL would undo",
    "hostConfig.apiKeyHelper would undo",
    "hostConfig.env.NO_PROXY would undo",
    "settings.env.DISABLE_AUTOUPDATER would undo",
    "takes one model",
    "7 in error",
  );
});

test("init writes a scenario that passes, and a copy on PATH is never run", async () => {
  const project = new Project({ real: true });
  // The model is told only of a command that has a description.
  const command = "---\ndescription: Greets the user\n---\nSay hi.";
  const cwd = write(temporary(), { ".claude-plugin/plugin.json": '{ "name": "hi" }', "commands/hi.md": command });
  const bin = write(temporary(), { claude: '#!/bin/sh\n: > "$0.ran"\necho "2.1.358 (Claude Code)"\n' });
  const env = { PATH: `${bin}:${project.env.PATH}` };
  (await project.cli(["init"], { cwd, env })).exits(0, "claude-code@2.1.358", "claude: 1 scenario passed");
  (await project.run(["run", "--strict"], { cwd, env })).exits(0, "(provisioned)", "1 passed");
  expect(await Bun.file(join(bin, "claude.ran")).exists()).toBe(false);
});
