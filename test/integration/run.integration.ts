import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/base/files.ts";
import {
  BUN,
  CLI,
  cleanUpAfterAll,
  commit,
  FIXTURES,
  Project,
  ROOT,
  run,
  scenario,
  shoutSource,
  standIn,
  TYPES_ABC,
  VERSION,
  write,
} from "../support/project.ts";

cleanUpAfterAll();

test.concurrent("a pass leaves receipts, checkpoints and reports, and no work/", async () => {
  const tamper = 'Bun.spawnSync(["sh", "-c", "find . -path \'*shout/tui.js\' -delete"], { cwd: app.home });';
  const scenarios =
    scenario("one", TYPES_ABC + tamper) + scenario("two") + scenario("three", TYPES_ABC, "{ cold: true }");
  const result = (await run({ scenarios })).exits(0, /^Run directory: .*\nReceipt: .*v1\/receipt.json\n/);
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
        source: { line: 4, text: TYPES_ABC + tamper },
      },
    ],
  });
});

describe("settling", () => {
  const late = (body, options) =>
    run({ config: { env: { FAULT: "late" } }, scenarios: scenario("one", body, options) });
  test.concurrent.each([
    [
      "one that was already true",
      `${TYPES_ABC} await app.type("!"); await expect(app.prompt, "stale").toHaveLines(["ABC"]); await app.type("x");`,
      "{}",
    ],
    [
      "a .not",
      'await app.type("a!"); await expect(app.prompt, "stale").not.toHaveLines(["ALATE"]); await app.type("x");',
      "{}",
    ],
    ["the last one", 'await app.type("a!"); await expect(app.prompt, "stale").toHaveLines(["A"]);', "{}"],
    [
      "one with holdMs",
      'await app.type("a!"); await expect(app.prompt, "stale").toHaveLines(["A"], { holdMs: 1000 }); await app.type("x");',
      "{}",
    ],
    [
      "any under window",
      'await app.type("a!"); await expect(app.prompt, "stale").toHaveLines(["A"]); await app.type("x");',
      '{ settle: "window" }',
    ],
  ])("a plugin's timer fails %s", async (_, body, options) => {
    const record = (await late(body, options)).exits(1).record();
    expect(record.checkpoints.at(-1)).toMatchObject({
      name: "stale",
      status: "failed",
      received: [expect.stringContaining("LATE")],
    });
  });

  test.concurrent("a scenario whose checkpoints were all true already is marked, with a warning", async () => {
    const body = 'await app.keys("<Left>"); await expect(app.prompt, "empty").toHaveLines([""]);';
    const result = (await run({ scenarios: scenario("one", body) })).exits(0, "may prove nothing");
    expect(result.record().checkpoints[0].alreadyTrue).toBe(true);
  });

  test.concurrent("an absent locator fails .not too, and several matches are shown", async () => {
    const now = "{ timeoutMs: 0 }";
    const absent = `await app.type("?"); await expect(app.dialog).toBeVisible(); await expect(app.prompt).not.toBeVisible(); await expect(app.prompt).not.toHaveLines(["x"], ${now});`;
    const several = `await app.type("zq zq"); await expect(app.prompt.getByText("ZQ")).toHaveCount(2); await expect(app.prompt.getByText("ZQ")).toBeVisible(${now});`;
    const result = (await run({ scenarios: scenario("absent", absent) + scenario("several", several) })).exits(
      1,
      "It is not on screen",
      /2 matches.*\n.*row 20, column 5.*\n.*row 20, column 8/,
    );
    for (const { checkpoints } of result.receipt().scenarios)
      expect(checkpoints.findIndex(({ status }) => status === "failed")).toBe(checkpoints.length - 1);
  });
});

describe("the plugin", () => {
  test.concurrent.each(["npm", "bun", "pnpm"])("is built, then packed by %s with no script run", async (pack) => {
    const scripts = Object.fromEntries(
      ["prepack", "prepare", "postpack"].map((name) => [name, `touch ../ran-${name}`]),
    );
    const project = new Project({
      config: { plugin: { path: "plugin", pack, build: "echo built > built.txt" } },
      files: shoutSource({ scripts }),
    });
    const result = (
      await project.run(["run"], { env: { PATH: `${project.env.PATH}:${ROOT}/node_modules/.bin` } })
    ).exits(0);
    expect(result.receipt().plugin.files["built.txt"]).toBe(sha256("built\n"));
    expect(readdirSync(project.root).filter((name) => name.startsWith("ran-"))).toEqual([]);
  });

  test.concurrent("a build script that is not run draws a warning, and a manifest may have a BOM and CRLF", async () => {
    const files = shoutSource({ description: "é", scripts: { build: "true" } });
    files["plugin/package.json"] = `\ufeff${files["plugin/package.json"].replaceAll(",", ",\r\n")}`;
    (await run({ config: { plugin: { path: "plugin" } }, files })).exits(0, 'has a "build" script, which is not run');
  });

  test.concurrent("a build that fails is a failure, with its output", async () => {
    const result = (
      await run({ config: { plugin: { path: "plugin", build: "echo no good; exit 4" } }, files: shoutSource() })
    ).exits(1, /exited with code 4.\s+no good/);
    expect(result.receipt()).toMatchObject({
      status: "failed",
      error: { kind: "build" },
      scenarios: [{ status: "not-run" }],
    });
  });
});

describe("the sandbox", () => {
  test.concurrent("has the config's content with the scenario's over it", async () => {
    const config = {
      env: { A: "config", B: "$HOME" },
      files: { "a/b.txt": "from config", copied: { from: "data" } },
      tools: ["./tools/greet"],
      hostConfig: { permission: { bash: "ask" } },
    };
    const options = `{ env: { A: "scenario" }, home: { ".rc": "home" }, pluginOptions: { suffix: "." }, hostConfig: { permission: { edit: "deny" }, tui: { theme: "x" } },
      alongside: ["plugin"], viewport: { cols: 90, rows: 30 }, setup: ({ workspace }) => fs.appendFileSync(workspace + "/order", "scenario") }`;
    const body = `
      const { env } = JSON.parse(fs.readFileSync(app.home + "/seen.json", "utf8"));
      const sh = (script) => Bun.spawnSync(["sh", "-c", script], { env, cwd: app.workspace }).stdout.toString();
      expect(sh('echo "$A $B"; cat a/b.txt copied/x ~/.rc order; greet')).toBe("scenario $HOME\\nfrom configdatahomeconfig,scenariohello\\n");
      expect(JSON.parse(sh("cat ~/.config/opencode/opencode.json")).permission).toEqual({ bash: "ask", edit: "deny" });
      expect(JSON.parse(sh("cat ~/.config/opencode/tui.json")).theme).toBe("x");
      app.clipboard.seed("seeded");
      expect(sh("xclip -o; printf new | wl-copy; pbpaste")).toBe("seedednew");
      expect(app.clipboard.history).toEqual(["new"]);
      expect(app.screen.lines()).toHaveLength(30);
      await app.type("ab");
      await expect(app.prompt).toHaveLines(["A.B."]);`;
    const files = {
      "data/x": "data",
      "tools/greet": "#!/bin/sh\necho hello\n",
      ...shoutSource({ name: "other" }, 'export default { async tui() { console.log("other is here"); } };'),
    };
    const code = 'setup: ({ workspace }) => Bun.write(workspace + "/order", "config,")';
    const result = (await run({ config, code, files, scenarios: scenario("one", body, options) })).exits(0);
    expect(result.read("v1/one/plugin.log")).toContain("LOG other is here");
  });

  test.concurrent("refuses what would leave it or undo it", async () => {
    const rows = [
      ['{ files: { "../../x": "" } }', 'files: "../../x" leaves the sandbox'],
      ['{ home: { "/etc/x": "" } }', 'home: "/etc/x" leaves the sandbox'],
      ['{ env: { HOME: "/root" } }', "setting HOME would undo"],
      ['{ env: { OPENCODE_CONFIG_CONTENT: "{}" } }', "setting OPENCODE_CONFIG_CONTENT would undo"],
      ['{ hostConfig: { enabled_providers: ["x"] } }', "hostConfig.enabled_providers would undo"],
      ['{ home: { ".config/opencode/opencode.json": "{}" } }', "is the sandbox's own file"],
      ['{ tools: ["no-such-tool"] }', '"no-such-tool" is neither on PATH'],
    ];
    const result = (
      await run({ scenarios: rows.map(([options], index) => scenario(`s${index}`, TYPES_ABC, options)).join("") })
    ).exits(2);
    expect(result.receipt().scenarios).toMatchObject(
      rows.map(([, message]) => ({ status: "error", error: { message: expect.stringContaining(message) } })),
    );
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
});

describe("submit", () => {
  const submitting = 'await app.submit("123"); await expect(app.prompt).toHaveLines([""]);';
  test.concurrent.each([
    ["swallow-enter", submitting, 'still parked: the prompt reads "123". Enter was sent once', 1],
    ["paint-around", submitting, "still parked", 1],
    ["enter-opens-dialog", submitting, "a dialog is open. Enter was sent once", 1],
    ["swallow-text", submitting, "text never shown", 0],
    ["none", `await app.type("?"); ${submitting}`, "a dialog is open. Nothing was sent", 0],
  ])("names the reason under the fault %s", async (FAULT, body, message, enters) => {
    const result = (await run({ config: { env: { FAULT } }, scenarios: scenario("one", body) })).exits(1, message);
    expect(result.has("work/v1/one/home/enters") ? result.read("work/v1/one/home/enters") : "").toBe(
      "enter\n".repeat(enters),
    );
  });

  test.concurrent("sends nothing to a screen that it does not recognise", async () => {
    const code =
      'hosts: { v1: defineHost({ kind: "blank", executable: "cat", parts: { prompt() {} }, prepare: ({ binary }) => ({ command: [binary], ready: () => ({ state: "ready" }) }) }) }';
    const result = await run({
      config: { plugin: false },
      code,
      env: { TUIPROOF_V1_BIN: undefined },
      scenarios: scenario("one", submitting),
    });
    expect(result.exits(1, "not ready: the screen has no prompt. Nothing was sent").read("v1/one/failure.txt")).toBe(
      "\n",
    );
  });
});

test.concurrent("a legacy Escape does not merge with the next key while the host is too busy to read", async () => {
  const program = `process.stdin.setRawMode(true).on("data", (bytes) => {
    console.log(JSON.stringify(String(bytes)));
    if (bytes[0] === 119) for (const end = Date.now() + 1200; Date.now() < end; );
  });
  console.log("ready");`;
  const hosts = { v1: { command: [...BUN, "-e", program], ready: "ready" } };
  const body = `await app.keys("w");
    await expect.poll(() => app.screen.line(1).lines(), "working", { timeoutMs: 5000 }).toEqual(['"w"']);
    await app.keys("<Esc>b");
    await expect(app.screen.region({ row: 2, rows: 2 })).toHaveLines([JSON.stringify("\\x1b"), '"b"']);`;
  (
    await run({
      config: { plugin: false, hosts },
      env: { TUIPROOF_V1_BIN: undefined },
      scenarios: scenario("one", body),
    })
  ).exits(0);
});

test.concurrent("a reply that is never asked for, an unexpected request and an unreleased hold", async () => {
  const ask =
    'fetch(app.model.url + "/chat/completions", { method: "POST", body: JSON.stringify({ stream: true, tools: [{}], messages: [{ role: "user", content: "surprise" }] }) }).then((r) => r.text()).catch(() => {});';
  const bodies = {
    unused: `app.model.reply().text("hi"); ${TYPES_ABC}`,
    unexpected: `await ${ask} ${TYPES_ABC}`,
    held: `const turn = app.model.reply().text("a").hold(); ${ask} await turn.held; ${TYPES_ABC}`,
  };
  const scenarios = Object.entries(bodies)
    .map(([name, body]) => scenario(name, body, "{ model: true }"))
    .join("");
  const result = (await run({ scenarios })).exits(
    1,
    'never asked for reply().text("hi")',
    /request 1 with no reply queued.*surprise/,
  );
  expect(result.receipt().scenarios).toMatchObject([
    { status: "failed" },
    { status: "failed" },
    { status: "passed", provider: "scripted", providersDisabled: false },
  ]);
  expect(JSON.parse(result.read("v1/unexpected/requests.json")).requests[0].messages[0].content).toBe("surprise");
});

test.concurrent("a snapshot fails when missing, is written on request, matches with CRLF, and fails when it differs", async () => {
  const body =
    'await app.type("took " + (process.env.WORD ?? Date.now())); await expect(app.prompt, "shot").toMatchSnapshot({ styles: true, mask: [/\\d+/] });';
  const project = new Project({ scenarios: scenario("one", body) });
  const path = join(project.root, "test/e2e/main.e2e.ts.snapshots/one.shot.v1.txt");
  (await project.run()).exits(1, "is missing. Write it with --update-snapshots");
  expect(existsSync(path)).toBe(false);
  (await project.run(["run", "--update-snapshots"])).exits(0);
  const saved = readFileSync(path, "utf8");
  expect(saved).toBe(`TOOK ${"░".repeat(13)}\n--- styles (row, columns) ---\n0 0-17: fg=7\n`);
  writeFileSync(path, `\ufeff${saved.replaceAll("\n", "\r\n")}`);
  (await project.run()).exits(0);
  (await project.run(["run"], { env: { WORD: "ages" } })).exits(1, "+ TOOK·AGES");
});

test.concurrent("the terminal witnesses what neither real host emits, and each check of it can fail", async () => {
  const says = (sequence) => `await app.type(${JSON.stringify(`printf '${sequence}'\n`)});`;
  const witness = `${says("\\e]9;nine\\a\\e]99;i=1:d=0;Kitty\\e\\\\\\e]99;i=1:p=body;purr\\e\\\\\\a")}
    await expect.poll(() => app.terminal.notifications.map(Object.values)).toEqual([["osc9", "", "nine"], ["osc99", "Kitty", "purr"], ["bell", "", ""]]);
    app.clipboard.seed("seeded");
    await app.type("stty -echo; printf '\\\\e]52;c;?\\\\a'; read -rd $'\\\\a' got; echo \\"<\${got##*;}>\\"\\n");
    await expect(app.screen).toContainText("<c2VlZGVk>");
    await expect(app.terminal).toNotFlicker();
    await app.signal("SIGKILL");
    expect(await app.waitForExit()).toEqual({ code: null, signal: "SIGKILL" });`;
  const bodies = {
    witness,
    flickers: `${says("\\e[2J\\e[?2026l")} await expect(app.terminal).toNotFlicker();`,
    unrestored: `${says("\\e[?1000h\\e]2;mine\\a")} await app.type("exit\\n"); await app.waitForExit(); await expect(app.terminal).toBeRestored();`,
    "no-mouse": 'await app.screen.getByText("$").click();',
    "no-prompt": 'await expect(app.prompt).toHaveLines([""]);',
    "no-such-key": 'await app.keys("<S-CR>");',
  };
  const hosts = { v1: { command: ["bash", "--norc"], ready: "$ ", env: { PS1: "$ " } } };
  const scenarios = Object.entries(bodies)
    .map(([name, body]) => scenario(name, body))
    .join("");
  const result = await run({ config: { plugin: false, hosts }, env: { TUIPROOF_V1_BIN: undefined }, scenarios });
  expect(result.receipt().scenarios, result.output).toMatchObject([
    { status: "passed", settle: "window", providersDisabled: null },
    { status: "failed", checkpoints: [{ received: { fullClears: 1, unbalanced: 1 } }] },
    { status: "failed", checkpoints: [{ received: { mouse: "click", title: "mine" } }] },
    { error: { message: expect.stringContaining("has not turned the mouse on") } },
    { error: { message: "bash has no app.prompt." } },
    { error: { message: expect.stringContaining("<S-CR> cannot be expressed") } },
  ]);
});

describe("the command line", () => {
  test.concurrent("suggests, helps and exits 2 on bad usage", async () => {
    const project = new Project();
    const rows = [
      [["rnu"], 2, "Did you mean run?"],
      [["run", "--gerp", "x"], 2, "Did you mean --grep?"],
      [["run", "v11"], 2, 'Unknown host "v11". Did you mean "v1"?'],
      [["run", "--shard", "3/2"], 2, "I from 1 to N"],
      [["run", "--grep", "nothing", "--out", "OUT"], 2, "none matches --grep nothing"],
      [["hosts", "update", "--help"], 0, "Usage: tuiproof hosts update"],
      [["--version"], 0, /^\d+\.\d+\.\d+\n$/],
    ];
    for (const [args, code, message] of rows) (await project.cli(args)).exits(code, message);
  });

  test.concurrent("a config cannot end the run green, nor have an unknown key", async () => {
    (await run({ code: "x: process.exit(0)" })).exits(2, "called process.exit");
    (await run({ config: { timeouts: { stepms: 1 } } })).exits(
      2,
      'timeouts: unknown key "stepms". Did you mean "stepMs"?',
    );
  });

  test.concurrent("scenario() under a bare bun test fails and names the command", async () => {
    const project = new Project({
      files: { "a.test.ts": `import { scenario } from "${ROOT}/src/index.ts"; scenario("a", () => {});` },
    });
    (await project.start([...BUN, "test"]).done).exits(1, "npx tuiproof run");
  });

  test.concurrent("the explicit form of test-e2e wants the pin, and uses the binary", async () => {
    const project = new Project({ files: { old: standIn("1.0.0") } });
    const recipe = (version) =>
      project.start([...BUN, join(ROOT, "scripts/test-e2e.ts"), "v1", join(project.root, "old"), version, "OUT"]).done;
    (await recipe("1.0.0")).exits(2, "the pin of v1 is 1.18.34");
    expect((await recipe("1.18.34")).exits(2).receipt().error.message).toContain(
      "is OpenCode 1.0.0, but the pin is 1.18.34",
    );
  });

  test.concurrent("init writes a suite that passes and overwrites nothing", async () => {
    const project = new Project({
      files: shoutSource({ scripts: { "test:e2e": "mine" } }, "export default { async tui() {} };"),
    });
    const cwd = join(project.root, "plugin");
    commit(project.root, "first");
    write(project.base, { "bin/v1": standIn("1.18.34") });
    (await project.cli(["init"], { cwd })).exits(
      0,
      "Wrote tuiproof.config.ts",
      "Kept the script test:e2e\n",
      "Next: npx tuiproof run",
    );
    expect(JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).scripts["test:e2e"]).toBe("mine");
    const workflow = Bun.YAML.parse(readFileSync(join(project.root, ".github/workflows/tuiproof.yml"), "utf8"));
    expect(workflow.jobs.e2e).toMatchObject({
      defaults: { run: { "working-directory": "plugin" } },
      strategy: { matrix: { host: ["v1", "v2"] } },
    });
    (await project.run(["run", "v1"], { cwd, env: { TUIPROOF_V1_BIN: join(project.base, "bin/v1") } })).exits(0);
    write(cwd, { "test/e2e/first.e2e.ts": "mine" });
    (await project.cli(["init"], { cwd })).exits(0, "Kept test/e2e/first.e2e.ts");
    expect(readFileSync(join(cwd, "test/e2e/first.e2e.ts"), "utf8")).toBe("mine");
  });

  test.concurrent("smoke needs no config, and gives a verdict for a folder and for a tarball", async () => {
    const project = new Project({
      files: shoutSource({}, 'export default { async tui() { throw new Error("no luck"); } };'),
    });
    const options = { cwd: project.base, env: { TUIPROOF_OPENCODE_1_99_0_BIN: "bin/stand-in" } };
    const smoke = (plugin) => project.run(["smoke", plugin, "--host", `opencode@${VERSION}`], options);
    expect((await smoke("project/plugin")).exits(1, "It threw in set-up", "no luck").verdicts).toEqual({
      "shout@1.0.0": "does-not-load",
    });
    expect((await smoke("project/shout.tgz")).exits(1).verdicts).toEqual({ "shout@1.0.0": "breaks-the-prompt" });
  });

  test.concurrent("on a terminal, progress is live and then gone, and NO_COLOR takes the colour", async () => {
    const inner = new Project({
      scenarios: scenario("slow", `${TYPES_ABC} while (!fs.existsSync("go")) await Bun.sleep(20);`),
    });
    const command = [...CLI, "run", "--config", join(inner.root, "tuiproof.config.ts")];
    const hosts = { v1: { command, ready: "Run directory", env: { TUIPROOF_V1_BIN: inner.env.TUIPROOF_V1_BIN } } };
    const body = (fg) => `fs.rmSync("${inner.root}/go", { force: true });
      await expect(app.screen).toContainText(/… v1 slow \\d/);
      fs.writeFileSync("${inner.root}/go", "");
      await app.waitForExit();
      await expect(app.screen).not.toContainText("…");
      await expect(app.screen.getByText("✓ v1 slow")).toHaveStyle({ fg: ${fg} });`;
    const scenarios = scenario("colour", body(2)) + scenario("plain", body('"default"'), '{ env: { NO_COLOR: "1" } }');
    const config = { plugin: false, hosts, timeouts: { stepMs: 20_000 } };
    (await run({ config, env: { TUIPROOF_V1_BIN: undefined }, scenarios })).exits(0);
  });

  test.concurrent("open puts the host on the author's terminal, and cleans up", async () => {
    const inner = new Project();
    const hosts = {
      v1: {
        command: [...CLI, "open", "v1", "--config", join(inner.root, "tuiproof.config.ts")],
        ready: "Connect a provider   ",
        env: { TUIPROOF_V1_BIN: inner.env.TUIPROOF_V1_BIN },
      },
    };
    const body = `await app.keys("<Esc>abc"); await expect(app.screen).toContainText("┃  ABC"); await app.keys("<C-c>");
      expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
      expect(fs.readdirSync(app.home + "/../tmp")).toEqual([]);`;
    (
      await run({
        config: { plugin: false, hosts },
        env: { TUIPROOF_V1_BIN: undefined },
        scenarios: scenario("one", body),
      })
    ).exits(0);
  });
});
