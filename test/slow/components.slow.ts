// Each kind of fault in a component, on the real hosts, beside a sound twin.
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUpAfterAll, Project, ROOT, run, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const AT = `\${CLAUDE_PLUGIN_ROOT}`;
const json = JSON.stringify;
const claude = { claude: "claude-code@2.1.358" };
const MANIFEST = { ".claude-plugin/plugin.json": json({ name: "a", version: "1.0.0" }) };
const market = (entry, more) => ({
  ".claude-plugin/marketplace.json": json({ name: "shop", owner: { name: "a" }, plugins: [entry].flat(), ...more }),
});
const on = (event, hook, matcher) => ({
  [event]: [{ matcher, hooks: [typeof hook === "string" ? { type: "command", command: hook } : hook] }],
});
const hooks = (...all) => ({ ...MANIFEST, "hooks/hooks.json": json({ hooks: Object.assign({}, ...all) }) });
const says = (event, output, matcher) => hooks(on(event, `echo '${json(output)}'`, matcher));
const context = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext: "Mind the tide." } });
const server = (key) => ({
  ...MANIFEST,
  ".mcp.json": readFileSync(join(ROOT, "examples/claude-recipes/.mcp.json"), "utf8"),
  "server.mjs": readFileSync(join(ROOT, "examples/claude-recipes/server.mjs"), "utf8").replace(
    "{ port:",
    `{ "${key}":`,
  ),
});
const command = (more) => ({
  ...MANIFEST,
  "commands/go.md": `---\nallowed-tools: Bash(sh:*)\n---\n!\`sh "${AT}/a.sh"\``,
  ...more,
});
const script = (text) => ({ ...hooks(on("PreToolUse", `sh "${AT}/a.sh"`, "Edit")), "a.sh": text });
const inBackground = (command) => hooks(on("Stop", { type: "command", command, async: true }));
const monitor = (command) => ({
  ...MANIFEST,
  "monitors/monitors.json": json([{ name: "m", description: "M", command }]),
});
const entry = (more) => ({
  ...market({ name: "a", source: "./plugins/a", strict: false, hooks: on("SessionStart", `cat "${AT}/a.txt"`) }),
  "plugins/a/README.md": "",
  ...more,
});
const scout = (tools) => ({
  ...MANIFEST,
  "agents/scout.md": `---\nname: scout\ndescription: Scouts.\ntools: ${tools}\n---\nScout.`,
});
const skillHook = (command) => ({
  ...MANIFEST,
  "skills/s/SKILL.md": `---\nname: s\ndescription: S.\nhooks: ${json(on("PreToolUse", command, "Write"))}\n---\nS.`,
});
const guarded = (event) => hooks(on(event, { type: "command", command: "true", if: "Bash(git *)" }));
const replaced = (updatedToolOutput) => ({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } });
const BLOCK = `echo '{"decision":"block","reason":"Again."}'`;

function smoke(files, ...args) {
  const project = new Project({ real: true });
  return project.run(["smoke", write(temporary(), files), ...args], { cwd: project.base });
}

describe.each([
  [
    "a folder that is taken to bear its name",
    "throws",
    /status 1/,
    hooks(on("SessionStart", `test -d "${AT}/../a"`)),
    hooks(on("SessionStart", `test -d "${AT}/../1.0.0"`)),
  ],
  ["an entry's hook", "throws", /a.txt: No such file/, entry(), entry({ "plugins/a/a.txt": "a" })],
  [
    "a marketplace's name",
    "does-not-load",
    /refuses its marketplace/,
    { ...says("Stop", {}), ...market({ name: "a", source: "./" }, { name: "a b" }) },
    { ...says("Stop", {}), ...market({ name: "a", source: "./" }) },
  ],
  [
    "an event's name",
    "partly-dead",
    /incorrect event name/,
    says("PreToolUse", context("Stop"), "Write"),
    says("PreToolUse", context("PreToolUse"), "Write"),
  ],
  [
    "the place of context",
    "partly-dead",
    /Did you mean/,
    says("UserPromptSubmit", { additionalContext: "a" }),
    says("UserPromptSubmit", context("UserPromptSubmit")),
  ],
  [
    "the shape of a tool's output",
    "partly-dead",
    /does not match Bash's output shape/,
    says("PostToolUse", replaced("smoke-42"), "Bash"),
    says("PostToolUse", replaced({ stdout: "smoke-42", stderr: "", interrupted: false }), "Bash"),
  ],
  ["status 2", "throws", /refuses nothing/, hooks(on("SubagentStart", "exit 2")), hooks(on("SubagentStart", "true"))],
  ["a slow end", "throws", /cut off/, hooks(on("SessionEnd", "sleep 5")), hooks(on("SessionEnd", "true"))],
  [
    "a hook in the background",
    "throws",
    /late/,
    inBackground("sleep 1; echo late >&2; exit 1"),
    inBackground("sleep 1; echo fine"),
  ],
  ["a tool's schema", "partly-dead", /drops the tool "high_water"/, server("a b"), server("a_b")],
  [
    "a Stop loop",
    "breaks-the-turn",
    /Again/,
    hooks(on("Stop", BLOCK)),
    hooks(on("Stop", `grep -q 'active":true' || ${BLOCK}`)),
  ],
  ["a ! line", "throws", /It runs a.sh, which is not/, command(), command({ "a.sh": "true" })],
  ["line ends", "throws", /CRLF/, script("if true; then\r\n:\r\nfi\r\n"), script("if true; then\n:\nfi\n")],
  ["a monitor", "throws", /monitor "m"/, monitor("exit 3"), monitor("exec sleep 100")],
  ["a program", "error", /no-such-program.*tools/, hooks(on("Stop", "no-such-program")), hooks(on("Stop", "bun -e 1"))],
  ["an agent's tools", "partly-dead", /zero tools/, scout("read, grep"), scout("Read, Bash")],
  ["a skill's hook", "throws", /status 1/, skillHook("exit 1"), skillHook("echo no >&2; exit 2")],
  ["an if with no tool", "partly-dead", /holds only for a tool/, guarded("Stop"), guarded("PreToolUse")],
])("smoke on %s", (_, verdict, message, faulty, sound) => {
  test.concurrent(verdict, async () => {
    expect(Object.values((await smoke(faulty)).exits(verdict === "error" ? 2 : 1, message).verdicts)).toEqual([
      verdict,
    ]);
  });
  test.concurrent("works when it is sound", async () => {
    expect((await smoke(sound, "--strict")).exits(0).output).not.toMatch(/^ +(dead|unseen) /m);
  });
});

test.concurrent("smoke brings about each event, and says why it could not", async () => {
  const wanted = [
    ...[
      ["SessionStart", "compact"],
      ["SessionStart", "clear"],
      ["SessionStart", "resume"],
      ["Setup"],
      ["PreCompact"],
      ["PostCompact"],
    ],
    ...[["PermissionRequest"], ["PostToolUseFailure"], ["SubagentStop", "a:scout"], ["StopFailure"], ["CwdChanged"]],
    ...[
      ["Notification", "permission_prompt"],
      ["FileChanged", ".envrc"],
      ["InstructionsLoaded"],
      ["UserPromptExpansion"],
    ],
    ...["NotebookEdit", "WebFetch", "WebSearch", "AskUserQuestion", "ExitPlanMode", "Skill"].map((tool) => [
      "PreToolUse",
      tool,
    ]),
    ["Notification", "idle_prompt"],
  ];
  const groups = wanted.map(([event, matcher]) => [
    event,
    { matcher, hooks: [{ type: "command", command: `true ${matcher}` }] },
  ]);
  groups.push([
    "PostToolUse",
    { matcher: "Bash", hooks: [{ type: "command", command: "true", if: "Bash(git push:*)" }] },
  ]);
  const byEvent = [...Map.groupBy(groups, ([event]) => event)].map(([event, all]) => ({
    [event]: all.map(([, one]) => one),
  }));
  const files = {
    ...hooks(...byEvent),
    "agents/a.md": "---\nname: scout\ndescription: Scouts.\n---\nScout.",
    "commands/go.md": "Go.",
  };
  const { components } = (await smoke(files, "--strict")).exits(0, "24 of 25 components ran").record("claude");
  expect(components.filter(({ state }) => state !== "ran")).toMatchObject([
    { detail: "No matching Notification event came." },
  ]);
}, 180_000);

test.concurrent("smoke and init take each plugin of a marketplace, with what it depends on", async () => {
  const files = {
    ...market(["one", "two"].map((name) => ({ name, source: `./${name}` }))),
    "one/commands/go.md": "Go.",
    "two/commands/go.md": "Go.",
    "two/.claude-plugin/plugin.json": json({ name: "two", dependencies: ["one"] }),
  };
  const verdicts = (await smoke(files, "--strict")).exits(0).summary.verdicts;
  expect(verdicts.map(({ host, verdict }) => `${host} ${verdict}`)).toEqual(["claude.one works", "claude.two works"]);
  const project = new Project({ real: true });
  const cwd = write(join(project.base, "market"), files);
  (await project.cli(["init", "--no-run"], { cwd })).exits(0);
  expect((await project.run(["run"], { cwd })).exits(0).receipt("claude.two").plugin.name).toBe("two");
  const canary = (await project.run(["canary"], { cwd })).exits(0);
  expect(canary.output).toMatch(/claude\.one: .*, one@.*claude\.two: .*, two@/s);
});

test.concurrent("idle() names an open form, and a failure lists the hooks, each with its input", async () => {
  const refuses = on("UserPromptSubmit", "! grep -q forbidden || exit 2");
  const path = write(temporary(), hooks(refuses, on("PreToolUse", "echo seen", "Bash")));
  const scenarios = ({ scenario }) =>
    scenario("one", { model: true }, async (app) => {
      await app.submit("say forbidden");
      await app.idle();
      app.model.reply().shell("touch made");
      await app.submit("Go.");
      await app.idle();
    });
  const result = await run({ real: true, config: { hosts: claude, plugin: { path } }, scenarios });
  result.exits(
    1,
    "idle: the permission form is open",
    /UserPromptSubmit blocked.*UserPromptSubmit ok.*PreToolUse:Bash ok/s,
  );
  const saved = JSON.parse(readFileSync(join(result.out, "claude/one/hooks.json"), "utf8"));
  expect(saved.at(-1)).toMatchObject({ input: expect.stringContaining("touch made"), output: "seen" });
});

const PACKAGE = { name: "a", version: "1.0.0", type: "module", main: "oc.js", pi: { extensions: ["pi.js"] } };
const GUARDS = {
  "package.json": json(PACKAGE),
  "pi.js": `export default (pi) => {
    pi.on("tool_call", (call) => JSON.stringify(call.input).includes("force") && { block: true, reason: "no" });
    for (const event of ["user_bash", "session_compact"]) pi.on(event, () => {});
    pi.registerCommand("pick", { handler: (_, { ui }) => ui.select("Which?", ["a"]) });
  };`,
  "oc.js": `const guard = (input) => { if (JSON.stringify(input).includes("force")) throw new Error("no"); };
    export default {
      id: "a",
      server: async () => ({ "tool.execute.before": async (_, { args }) => guard(args), "experimental.session.compacting": async () => {} }),
      async setup({ tool, session }) { await tool?.hook("execute.before", ({ input }) => guard(input)); await session?.hook("compaction", () => {}); },
    };`,
};

describe.each(["opencode@1.18.34", "opencode@2.0.15", "pi@1.10.0"])("on %s", (spec) => {
  test.concurrent("smoke reaches each hook", async () => {
    (await smoke(GUARDS, "--strict", "--host", spec)).exits(0, /([3-9]) of \1 components ran/);
  });

  test.concurrent("a scenario has the verbs, the hooks and the plugin's root", async () => {
    const scenarios = ({ scenario, expect }) =>
      scenario("one", { model: true, permissions: "allow", env: { AT: "{plugin.root}" } }, async (app) => {
        app.model.reply().attempt("git push --force");
        app.model.reply().write("a.txt", "one");
        app.model.reply().read("a.txt");
        app.model.reply().edit("a.txt", "one", "two");
        app.model.reply().read(`${app.home}/../probes/hooks.out`);
        app.model.reply().text("Done.");
        await app.submit("Go.");
        await app.idle();
        expect(app.model.requests).toHaveLength(6);
        expect(app.hooks.slice(0, 2).map(({ outcome }) => outcome)).toEqual(["blocked", "ok"]);
        const { stdout } = await app.exec(["sh", "-c", 'cat a.txt; cd "$AT" && pwd -P']);
        await expect.poll(() => stdout).toBe(`two${app.plugin.root}\n`);
      });
    const config = { hosts: { host: spec }, plugin: { path: write(temporary(), GUARDS) } };
    (await run({ real: true, config, scenarios })).exits(0);
  });
});

test.concurrent("on pi a timer that keeps the print mode alive is a warning, and a wait to retry is no idleness", async () => {
  const files = { "package.json": json(PACKAGE), "pi.js": "export default () => void setInterval(() => {}, 60_000);" };
  (await smoke(files, "--strict")).exits(1, "print mode, it has its answer, and does not exit");
  const scenarios = ({ scenario, expect }) =>
    scenario("one", { model: true }, async (app) => {
      app.model.reply().error(500);
      app.model.reply().text("Back.");
      await app.submit("Go.");
      await app.idle();
      expect(app.model.requests).toHaveLength(2);
      await expect(app.transcript).toContainText("Back.");
    });
  (await run({ real: true, config: { hosts: { pi: "pi@1.10.0" }, plugin: false }, scenarios })).exits(0);
});

test.concurrent("smoke tells a hook from its twin, warns of those that take nothing, and sees a fork", async () => {
  const twins = ["Bash(git push *)", "bash(rm *)"].map((rule) => ({ type: "command", command: "true", if: rule }));
  const files = {
    ...hooks(
      { PreToolUse: [{ hooks: twins }] },
      on("PostToolUse", "true", "Bash(git commit:*)"),
      on("SessionStart", "true", "start"),
    ),
    "skills/fork/SKILL.md": "---\nname: fork\ndescription: Forks.\ncontext: fork\n---\nFork.",
    "package.json": json({ name: "a", dependencies: { ms: "2" } }),
    "bun.lock": json({ lockfileVersion: 1, workspaces: { "": { name: "a" } }, packages: {} }),
  };
  const result = (await smoke(files)).exits(
    0,
    "The tool is Bash",
    'the rule as its "if"',
    "held against startup",
    "does not install the packages",
  );
  expect(result.record("claude").components.map(({ state }) => state)).toEqual([
    "ran",
    "loaded",
    "loaded",
    "loaded",
    "ran",
  ]);
});

test.concurrent.each([
  [
    "pi@1.10.0",
    { pi: { extensions: ["a.js"] } },
    'export default (pi) => { pi.on("tool_calls", () => {}); pi.on("model_select", () => {}); };',
    "tool_calls",
  ],
  [
    "opencode@1.18.34",
    { main: "a.js" },
    'export const A = async () => ({ "session.idle"() {}, "experimental.provider.small_model"() {} });',
    "session.idle",
  ],
])("on %s smoke warns of a hook that the host has not", async (spec, more, code, name) => {
  const files = { "package.json": json({ name: "a", version: "1.0.0", type: "module", ...more }), "a.js": code };
  (await smoke(files, "--host", spec)).exits(0, `its hook "${name}" never runs`, "1 warning,");
});
