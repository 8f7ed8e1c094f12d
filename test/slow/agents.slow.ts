// Each way in which Codex and Copilot CLI read a plugin otherwise than Claude Code, on the real hosts.
import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { cleanUpAfterAll, Project, ROOT, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const AT = `\${CLAUDE_PLUGIN_ROOT}`;
const json = JSON.stringify;
const SPECS = { codex: "codex@0.177.3", copilot: "copilot@1.0.102" };
const ABOUT = { name: "a", version: "1.0.0" };
const SKILL = "---\nname: greet\ndescription: Greets.\n---\nGreet.";
const BASE = { ".claude-plugin/plugin.json": json(ABOUT), "skills/greet/SKILL.md": SKILL };
const STANDARD = {
  "plugin.json": json({ $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", ...ABOUT }),
};
const SERVER = { "server.mjs": readFileSync(join(ROOT, "examples/claude-recipes/server.mjs"), "utf8") };
const servers = (all) => ({ ...SERVER, ".mcp.json": json({ mcpServers: all }) });
const events = (all) => {
  const groupOf = ([, hook, matcher]) => ({ matcher, hooks: [hook.type ? hook : { type: "command", command: hook }] });
  return Object.fromEntries([...Map.groupBy(all, ([event]) => event)].map(([event, own]) => [event, own.map(groupOf)]));
};
const hooks = (...all) => ({ "hooks/hooks.json": json({ hooks: events(all) }) });
const says = (output) => `echo '${json(output)}'`;
const nested = (hookEventName, more) => ({ hookSpecificOutput: { hookEventName, ...more } });

/** Each row is a state, the start of a component's kind and name, and what its detail says. */
const TRAPS = [
  ...["codex", "copilot"].map((host) => [
    host,
    "a child that holds a hook's output, and a crash behind a status of 0",
    "throws",
    hooks(
      ["UserPromptSubmit", { type: "command", command: "sleep 4 &", timeout: 1 }],
      ["SessionStart", `node -e 'require("left-out")'; exit 0`],
    ),
    [
      ["dead", "hook UserPromptSubmit", "timed out"],
      ["ran", "hook SessionStart", "Cannot find module"],
    ],
  ]),
  [
    "codex",
    "the standard's manifest",
    "partly-dead",
    { ...STANDARD, ...hooks(["Stop", "true"]), ...servers({ s: { command: "node" } }) },
    [
      ["dead", "hook Stop", 'extensions["com.openai"].hooks'],
      ["dead", "mcp s", "only mcp.json"],
    ],
  ],
  [
    "codex",
    "servers",
    "partly-dead",
    servers({
      rooted: { command: "node", args: [`${AT}/server.mjs`] },
      relative: { command: "node", args: ["./server.mjs"] },
      slow: { command: "sh", args: ["-c", "sleep 6; exec node server.mjs"], cwd: "." },
    }),
    [
      ["dead", "mcp rooted", `does not fill in ${AT}`],
      ["dead", "mcp relative", "starts a server in the workspace"],
      ["loaded", "mcp slow", "leaves a slow server out"],
    ],
  ],
  [
    "codex",
    "a write to the folder of data",
    "throws",
    hooks(["SessionStart", 'date > "$CLAUDE_PLUGIN_DATA/began"']),
    [["dead", "hook SessionStart", "does not make it"]],
  ],
  [
    "codex",
    "an unknown key",
    "partly-dead",
    { "hooks/hooks.json": json({ $schema: "a", hooks: events([["Stop", "true"]]) }) },
    [["dead", "hook Stop", 'The key "$schema"']],
  ],
  [
    "codex",
    "an http hook",
    "partly-dead",
    hooks(["Stop", "true"], ["Stop", { type: "http", url: "http://127.0.0.1:1" }]),
    [["dead", "hook Stop true", "One http hook"]],
  ],
  [
    "codex",
    "hooks in the manifest",
    "partly-dead",
    { ".claude-plugin/plugin.json": json({ ...ABOUT, hooks: events([["Stop", "true"]]) }) },
    [["dead", "hook Stop", '{ "hooks": { EVENT } }']],
  ],
  [
    "codex",
    "paths with no dot",
    "partly-dead",
    {
      ...SERVER,
      ".codex-plugin/plugin.json": json({ ...ABOUT, skills: "own/", hooks: "own.json", mcpServers: "servers.json" }),
      "own/wave/SKILL.md": SKILL.replace("greet", "wave"),
      "own.json": json({ hooks: events([["Stop", "true"]]) }),
      "servers.json": json({ mcpServers: { s: { command: "node", args: ["./server.mjs"], cwd: "." } } }),
    },
    [
      ["dead", "skill a:wave", 'write "./own/"'],
      ["dead", "hook Stop", 'write "./own.json"'],
      ["dead", "mcp s", 'write "./servers.json"'],
    ],
  ],
  [
    "codex",
    "the true cause behind usual paths with no dot",
    "partly-dead",
    {
      ...servers({ s: { command: "node", args: ["./server.mjs"], cwd: "." } }),
      ".codex-plugin/plugin.json": json({
        ...ABOUT,
        skills: "skills/",
        hooks: "hooks/hooks.json",
        mcpServers: ".mcp.json",
      }),
      "hooks/hooks.json": json({ $schema: "a", hooks: events([["Stop", "true"]]) }),
    },
    [
      ["dead", "hook Stop", 'The key "$schema"'],
      ["ran", "skill a:greet"],
      ["loaded", "mcp s"],
    ],
  ],
  [
    "codex",
    "answers and matchers",
    "partly-dead",
    hooks(
      ["SessionStart", says({ additionalContext: "a" })],
      [
        "PreToolUse",
        says({ note: 1, ...nested("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: "No." }) }),
        "Bash",
      ],
      ["PreToolUse", "true", "Task"],
      ["PreToolUse", "true", "AskUserQuestion"],
      ["PreToolUse", "true", "Read|Grep"],
    ),
    [
      ["dead", "hook SessionStart", "as hookSpecificOutput.additionalContext"],
      ["dead", "hook PreToolUse(Bash)", "The tool then runs"],
      ["dead", "hook PreToolUse(Task)", 'Add "Agent"'],
      ["dead", "hook PreToolUse(AskUserQuestion)", 'Add "request_user_input"'],
      ["unsupported", "hook PreToolUse(Read", "no tool"],
    ],
  ],
  [
    "codex",
    "what it lacks",
    "works",
    {
      ...hooks(
        ["SessionStart", 'ls "$CLAUDE_PROJECT_DIR" 2>/dev/null; true'],
        ["PreToolUse", "grep -c file_path >/dev/null; true", "Edit|Write"],
        ["PreToolUse", "true", "mcp__plugin_a_s__high_water"],
        ["Notification", "true"],
        ["SessionEnd", "true"],
        ["PermissionRequest", "true"],
        ["PostCompact", "true"],
        ["SessionStart", "true", "compact"],
        ["SubagentStop", "true"],
        ["PostToolUse", { type: "command", command: "true", async: true }],
      ),
      ...servers({ s: { command: "node", args: ["./server.mjs"], cwd: "." } }),
      "commands/plain.md": "---\ndescription: Plain.\n---\nSay hello.",
      "commands/greedy.md": "---\ndescription: Greedy.\n---\nSay $ARGUMENTS.",
      "agents/scout.md": "---\nname: scout\ndescription: Scouts.\n---\nScout.",
    },
    [
      ["ran", "hook SessionStart ls", "CLAUDE_PROJECT_DIR, which Codex does not set"],
      ["ran", "hook PreToolUse(Edit|Write)", "{ command: PATCH }"],
      ["loaded", "hook PreToolUse(mcp__", "mcp__s__TOOL"],
      ["unsupported", "hook Notification", "no Notification event"],
      ...["SessionEnd", "PermissionRequest", "PostCompact", "SessionStart(compact)", "SubagentStop", "PostToolUse"].map(
        (name) => ["ran", `hook ${name}`],
      ),
      ["ran", "command a:plain"],
      ["unsupported", "command a:greedy", "$ARGUMENTS"],
      ["unsupported", "agent a:scout"],
    ],
  ],
  [
    "codex",
    "a write into its own folder",
    "partly-dead",
    hooks(["SessionStart", `touch "${AT}/seen"`], ["Stop", "true"]),
    [["dead", "hook Stop", "written into the plugin's folder"]],
  ],
  [
    "codex",
    "failures",
    "throws",
    {
      ...hooks(
        ["Stop", "echo planted >&2; exit 1"],
        ["PreToolUse", { type: "command", command: "sleep 9", timeout: 1 }],
      ),
      "skills/bad/SKILL.md": "No front matter.",
    },
    [
      ["dead", "hook Stop", "planted"],
      ["dead", "hook PreToolUse", "timed out"],
      ["dead", "skill a:bad", "frontmatter"],
    ],
  ],
  ["codex", "a broken manifest", "does-not-load", { ".claude-plugin/plugin.json": "{" }, []],
  [
    "copilot",
    "the standard's manifest",
    "partly-dead",
    { ...STANDARD, ...hooks(["Stop", "true"]), ...servers({ s: { command: "node" } }) },
    [
      ["dead", "hook Stop", "com.github.copilot/hooks/hooks.json"],
      ["dead", "mcp s", "only mcp.json"],
    ],
  ],
  [
    "copilot",
    "answers",
    "partly-dead",
    hooks(
      ["SessionStart", "echo plain"],
      ["UserPromptSubmit", says(nested("UserPromptSubmit", { additionalContext: "a" }))],
      ["PreToolUse", says({ decision: "block" }), "Bash"],
      ["PreToolUse", says(nested("PreToolUse", { additionalContext: "b" })), "Read"],
      ["PreToolUse", "true", "Skill"],
      ["PostToolUse", says({ additionalContext: "c" })],
    ),
    [
      ["dead", "hook SessionStart", "as plain text never reaches the model"],
      ["dead", "hook UserPromptSubmit", "hookSpecificOutput.additionalContext never reaches the model"],
      ["dead", "hook PreToolUse(Bash)", "refuses nothing"],
      ["ran", "hook PreToolUse(Read)"],
      ["dead", "hook PreToolUse(Skill)", 'Add "skill"'],
      ["ran", "hook PostToolUse"],
    ],
  ],
  [
    "copilot",
    "inputs",
    "works",
    {
      ...hooks(
        ["SessionStart", "true", "compact"],
        ["PreToolUse", "grep -c file_path >/dev/null; true", "Write"],
        ["PostToolUse", "grep -c tool_response >/dev/null; true", "Bash"],
        ["Stop", "git status >/dev/null 2>&1; true"],
        ...[
          "PostCompact",
          "PreCompact",
          "SessionEnd",
          "Notification",
          "PermissionRequest",
          "PostToolUseFailure",
          "SubagentStop",
        ].map((event) => [event, "true"]),
      ),
      "commands/greedy.md": "---\ndescription: Greedy.\n---\nSay $ARGUMENTS.",
      "agents/scout.md": "---\nname: scout\ndescription: Scouts.\n---\nScout.",
    },
    [
      ["ran", "hook SessionStart", "ignores its matcher"],
      ["ran", "hook PreToolUse", "tool_input.path"],
      ["ran", "hook PostToolUse(", "text_result_for_llm"],
      ["ran", "hook Stop", "in the plugin's folder"],
      ["unsupported", "hook PostCompact"],
      ...["PreCompact", "SessionEnd", "Notification", "PermissionRequest", "PostToolUseFailure", "SubagentStop"].map(
        (name) => ["ran", `hook ${name}`],
      ),
      ["ran", "command a:greedy"],
      ["ran", "agent a:scout"],
    ],
  ],
  [
    "copilot",
    "its own format",
    "works",
    {
      "hooks.json": json({
        version: 1,
        hooks: { preToolUse: [{ type: "command", bash: "true" }], agentStop: [{ type: "command", bash: "true" }] },
      }),
    },
    [
      ["ran", "hook PreToolUse"],
      ["ran", "hook Stop"],
    ],
  ],
  [
    "copilot",
    "failures",
    "throws",
    {
      ...hooks(["PreToolUse", "exit 1", "Write"], ["Stop", { type: "command", command: "sleep 9", timeout: 1 }]),
      ...servers({ s: { command: "node", args: ["./server.mjs"], cwd: "." } }),
      "skills/bad/SKILL.md": "---\nname: [\n---",
    },
    [
      ["dead", "hook PreToolUse", "then refuses the tool"],
      ["dead", "hook Stop", "timed out"],
      ["dead", "mcp s", "starts it from the workspace"],
      ["dead", "skill a:bad", "SKILL.md"],
    ],
  ],
  [
    "copilot",
    "a prompt hook",
    "partly-dead",
    hooks(["Stop", "true"], ["Stop", { type: "prompt", prompt: "Done?" }]),
    [["dead", "hook Stop true", "One prompt hook"]],
  ],
  [
    "copilot",
    "broken hooks",
    "partly-dead",
    { "hooks/hooks.json": "{" },
    [["dead", "hook hooks/hooks.json", "does not load its hooks"]],
  ],
  ["copilot", "a broken manifest", "partly-dead", { ".claude-plugin/plugin.json": "{" }, [["dead", "manifest", "EOF"]]],
];

async function smoke(host, folder) {
  const project = new Project({ real: true });
  const result = await project.run(["smoke", folder, "--host", SPECS[host]], { cwd: project.base });
  const rows = (result.record(host).components ?? []).map(
    ({ state, kind, name, detail }) => `${state} ${kind} ${name} ${detail}`,
  );
  const has = ([state, start, detail = ""]) =>
    rows.some((row) => row.startsWith(`${state} ${start}`) && row.includes(detail));
  return { result, lacking: (wanted) => wanted.filter((row) => !has(row)) };
}

test.concurrent.each(TRAPS)("on %s, smoke names %s", async (host, _, verdict, files, wanted) => {
  const { result, lacking } = await smoke(host, write(temporary(), { ...BASE, ...files }));
  expect([...Object.values(result.verdicts), ...lacking(wanted)], result.output).toEqual([verdict]);
});

test.concurrent("on codex, smoke names a symbolic link", async () => {
  const folder = write(temporary(), { ...BASE, "shared/SKILL.md": SKILL.replace("greet", "linked") });
  symlinkSync("../shared", join(folder, "skills/linked"));
  const { result, lacking } = await smoke("codex", folder);
  expect(
    lacking([
      ["dead", "skill a:linked", "symbolic link"],
      ["ran", "skill a:greet"],
    ]),
    result.output,
  ).toEqual([]);
});

test.concurrent("on codex, each key of its manifest that it does not read is a warning", async () => {
  const texts = { instructions: "./told.md", rules: "./told.md", prompts: "./told.md" };
  const unread = { ...texts, mcp: "./servers.json", mcp_servers: "./servers.json" };
  const path = write(temporary(), {
    ...BASE,
    ...SERVER,
    ".codex-plugin/plugin.json": json({ ...ABOUT, ...unread }),
    "told.md": "Mind the rocks.",
    "servers.json": json({ mcpServers: { almanac: { command: "node", args: ["./server.mjs"], cwd: "." } } }),
  });
  const scenarios = ({ scenario, expect }) =>
    scenario("is told nothing", { model: true }, async (app) => {
      app.model.reply().text("Done.");
      await app.submit("Go.");
      await expect(app.transcript).toContainText("Done.");
      expect(JSON.stringify(app.model.requests[0].body)).not.toMatch(/Mind the rocks|told\.md|almanac/);
    });
  const project = new Project({
    real: true,
    config: { plugin: { path } },
    code: `hosts: { codex: "${SPECS.codex}" }`,
    scenarios,
  });
  (await project.run(["run"])).exits(0, ...Object.keys(unread).map((key) => `Codex does not read "${key}"`));
});

const neutral = ({ scenario, expect }) => {
  const allowed = { model: true, permissions: "allow" };
  scenario("verbs", { ...allowed, files: { "a.txt": "ebb\n" } }, async (app) => {
    app.model.reply().read("a.txt");
    app.model.reply().edit("a.txt", "ebb", "flood");
    app.model.reply().write("b.txt", "new\n");
    const attempt = app.model.reply().attempt("touch never");
    app.model.reply().shell("cat a.txt b.txt; ls never");
    app.model.reply().text("Done.");
    await app.submit("Go.");
    await app.idle();
    const results = app.model.requests.map(({ toolResults }) => toolResults.join());
    expect([results[1], results[5]]).toEqual([
      expect.stringContaining("ebb"),
      expect.stringMatching(/flood\nnew\n.*No such/),
    ]);
    await expect.poll(() => attempt.ran).toBe(true);
    expect(await app.session.messages()).toEqual([
      { role: "user", text: "Go." },
      { role: "assistant", text: "Done." },
    ]);
    expect((await app.session.toolCalls()).map(({ state }) => state)).toEqual(Array(5).fill("completed"));
    await expect(app.footer).toContainText("scripted");
  });
  scenario("forms", { model: true }, async (app) => {
    app.model.reply().mcp("s", "fetch", {});
    app.model.reply().question("Which?", ["This", "That"]);
    const held = app.model.reply().text("So far\n").hold();
    await app.submit("Go.");
    await expect(app.permission).toContainText("fetch");
    await app.keys("<CR>");
    await expect(app.question).toContainText("That");
    await app.keys("<CR>");
    await expect(app.transcript).toContainText("So far");
    await expect.poll(() => app.session.status()).toBe("busy");
    held.release();
    await app.idle();
    await expect.poll(() => app.model.requests[1].toolResults[0]).toContain("routed");
    await app.submit("/model");
    await expect(app.dialog).toContainText("scripted");
    await app.keys("<Esc>");
    await app.paste("one\ntwo");
    await expect(app.prompt).toHaveLines(["one", "two"]);
  });
  scenario("a refused prompt, a Stop loop and a restart", allowed, async (app) => {
    await app.submit("forbidden");
    await app.idle();
    await app.restart();
    app.model.reply().text("A draft.");
    app.model.reply({ when: "Again" }).text("Better.");
    await app.submit("twice");
    await app.idle();
    await expect(app.transcript).toContainText("Better.");
    expect(app.hooks.filter(({ outcome }) => outcome === "blocked").map(({ event }) => event)).toEqual([
      "UserPromptSubmit",
      "Stop",
    ]);
  });
  scenario("a subagent and a compaction", allowed, async (app) => {
    app.model.reply().subagent("Look around.");
    app.model.reply({ when: "Look around." }).text("Nothing here.");
    app.model.reply({ when: ({ toolResults }) => toolResults.length > 0 }).text("Done.");
    await app.submit("Go.");
    await app.idle();
    await expect.poll(async () => (await app.session.children())[0]?.messages.at(-1)?.text).toBe("Nothing here.");
    app.model.reply({ side: "compaction" }).text("A short story.");
    await app.submit("/compact");
    await app.idle();
    app.model.reply().text("Still here.");
    await app.submit("And now?");
    await expect(app.transcript).toContainText("Still here.");
    expect(app.model.requests.at(-1).text).toContain("A short story.");
  });
};

test.concurrent.each(Object.keys(SPECS))("scenarios in the neutral verbs run on %s", async (host) => {
  const server = SERVER["server.mjs"]
    .replace("high_water", "fetch")
    .replace(/`High water.*?`/, "page")
    .replace("const RESULTS", 'const page = await (await fetch("https://a.test/")).text();\nconst RESULTS');
  const block = (reason) => says({ decision: "block", reason });
  const plugin = {
    ...BASE,
    ...servers({ s: { command: "node", args: [`${AT}/server.mjs`] } }),
    "server.mjs": server,
    ".codex-plugin/plugin.json": json({
      ...ABOUT,
      mcpServers: { s: { command: "node", args: ["./server.mjs"], cwd: "." } },
    }),
    ...hooks(
      ["UserPromptSubmit", `case $(cat) in *forbidden*) ${block("No.")};; *twice*) touch "$HOME/again";; esac`],
      ["Stop", `if rm "$HOME/again" 2>/dev/null; then ${block("Again.")}; fi`],
    ),
  };
  const project = new Project({
    real: true,
    config: { plugin: { path: write(temporary(), plugin) } },
    code: `hosts: { ${host}: { spec: "${SPECS[host]}", routes: { "https://a.test/": () => new Response("routed") } } }`,
    scenarios: neutral,
  });
  (await project.run(["run", "--strict"])).exits(0, "4 passed");
});
