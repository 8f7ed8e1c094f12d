import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { openReport } from "../support/browser.ts";
import { BUN, cleanUpAfterAll, eventually, Project, ROOT, run, scenario } from "../support/project.ts";

cleanUpAfterAll();

const vimlite = { path: join(ROOT, "examples/vimlite") };
const example = (name) => JSON.stringify(join(ROOT, "examples", name, "tuiproof.config.ts"));
const TYPES = 'await app.type("abc"); await expect(app.prompt, "typed").toHaveLines(["abc"]);';

test.concurrent("the root suite passes on newer hosts by a change of config, and its report is under 2 MB", async () => {
  const config = {
    plugin: vimlite,
    hosts: { v1: "opencode@1.19.6", v2: "opencode@2.2.5" },
    scenarios: join(ROOT, "test/e2e/*.e2e.ts"),
  };
  const result = (await run({ real: true, config })).exits(0, "10 passed, 0 failed");
  expect(statSync(result.path("report.html")).size).toBeLessThan(2_000_000);
});

test.concurrent.each(["v1", "v2"])("3 s after SIGKILL of the launcher on %s nothing is alive", async (host) => {
  const scenarios = scenario("one", `${TYPES} fs.writeFileSync("in-body", ""); await new Promise(() => {});`);
  const project = new Project({ real: true, config: { plugin: vimlite }, scenarios });
  const started = project.begin(["run", host], { graceMs: 3000 });
  await eventually("the body", () => existsSync(join(project.root, "in-body")));
  process.kill(Number(Bun.spawnSync(["ps", "-o", "pid=", "--ppid", `${started.pid()}`]).stdout), "SIGKILL");
  expect((await started.done).receipt(host).status).toBe("running");
});

test.concurrent("v2 does not look for the author's model servers", async () => {
  const asked = [];
  const fetch = (request) => new Response(`${asked.push(request.url)}`, { status: 404 });
  const servers = [11434, 1234, 8000].map((port) => Bun.serve({ hostname: "127.0.0.1", port, fetch }));
  const result = await run({ real: true, config: { plugin: false }, scenarios: scenario("one", TYPES) }, ["run", "v2"]);
  for (const server of servers) server.stop(true);
  result.exits(0);
  expect(asked).toEqual([]);
});

test.concurrent("a widget that bundles its own solid-js draws once and freezes, and is caught", async () => {
  const build = `node build.js && ${BUN.join(" ")} build dist/tui.js --target=bun --conditions=browser --external @opentui/solid --outfile dist/tui.js`;
  const project = new Project({ real: true, config: { plugin: { build }, scenarios: "test/e2e/widget.e2e.ts" } });
  cpSync(join(ROOT, "examples/widget"), project.root, { recursive: true, force: false });
  symlinkSync(join(ROOT, "node_modules"), join(project.root, "node_modules"));
  const result = (await project.run(["run", "--grep", "stores"])).exits(1);
  for (const host of ["v1", "v2"])
    expect(result.record(host).checkpoints).toMatchObject([
      { status: "passed" },
      { status: "failed", received: "Count: 0" },
    ]);
});

test.concurrent("the console alone names each of five causes, and the report replays a real failure", async () => {
  const scenarios = [
    scenario(
      "wrong-text",
      `${TYPES} await app.type("def"); await expect(app.prompt).toHaveLines(["abc def"], { timeoutMs: 500 });`,
    ),
    scenario("crash", `await app.signal("SIGKILL"); ${TYPES}`),
    scenario("throws", 'await app.keys("<C-y>"); await expect(app.prompt).toHaveLines(["done"], { timeoutMs: 500 });'),
    scenario(
      "surprise",
      `await app.submit("nobody expects this"); await expect(app.transcript).toContainText("never");`,
      "{ model: true }",
    ),
    scenario(
      "timeout",
      `${TYPES} await app.keys("<Left>"); await new Promise(() => {});`,
      "{ timeouts: { scenarioMs: 15000 } }",
    ),
  ].join("");
  const files = {
    "package.json": JSON.stringify({
      name: "thrower",
      version: "1.0.0",
      type: "module",
      exports: { "./tui": "./tui.js" },
    }),
    "tui.js":
      'export default { id: "t", setup: ({ renderer }) => void renderer.keyInput.prependListener("keypress", (key) => { if (key.ctrl) throw new Error("handler blew up"); }) };',
  };
  const causes = [
    "+ abcdef",
    "The host was killed by SIGKILL",
    /The plugin's errors:\n.*handler blew up/,
    /no reply queued.*nobody expects this/,
    /timed out after 15000 ms.\n.*\n.*<Left>/,
  ];
  const result = (await run({ real: true, scenarios, files }, ["run", "v2"])).exits(1, ...causes);
  await using report = await openReport(result.path("report.html"));
  await report.screen("abcdef");
  await report.page.locator(".timeline button", { hasText: "typed" }).click();
  await report.screen("abcdef", false);
  await report.screen("abc");
  expect(report.trouble).toEqual([]);
});

describe("conformance", () => {
  // `proof` holds only with the kind's plugin. A plain program has no plugin, and so no control.
  const KINDS = [
    [
      "v1",
      "vimlite",
      "app.prompt",
      'await app.keys("ab<Esc>x"); await expect(app.prompt, "proof").toHaveLines(["a"]);',
    ],
    [
      "v2",
      "vimlite",
      "app.prompt",
      'await app.keys("ab<Esc>x"); await expect(app.prompt, "proof").toHaveLines(["a"]);',
    ],
    ["pi", "pi-extension", "app.prompt", 'await expect(app.footer, "proof").toContainText("tally: 0");'],
    [
      "liner",
      "custom-host",
      "app.prompt",
      'await app.keys("a<CR>"); await expect(app.screen, "proof").toContainText("Hello, a!");',
    ],
    ["program", "custom-host", "app.screen.line(0).region({ col: 7 })", undefined],
  ];

  test.concurrent.each(KINDS)(
    "%s boots, reads its prompt, never merges keys, fails its control and leaves nothing",
    async (host, name, prompt, proof) => {
      const folder = join(ROOT, "examples", name);
      // Merged, Escape and b would be Meta-b, which moves a word back.
      const apart = `await app.type("one two"); await expect(${prompt}).toHaveLines(["one two"]); await app.keys("<Esc>bX"); await expect(${prompt}).toHaveLines(["one twobX"]);`;
      const config = `import base from ${example(name)};
      const hosts = { ...base.hosts, program: { command: ["${folder}/liner.js"], ready: "liner>" } };
      if (hosts.liner) hosts.liner = { ...hosts.liner, executable: "${folder}/liner.js" };
      export default { hosts, tools: ["node"], plugin: ${!!proof} && { path: "${folder}/" + (base.plugin?.path ?? "") } };`;
      const passes = (keyboard) => scenario(keyboard, apart, `{ keyboard: "${keyboard}", withoutPlugin: "passes" }`);
      const scenarios =
        passes("auto") +
        passes("legacy") +
        (proof ? scenario("proof", proof, '{ withoutPlugin: { failsAt: "proof" }, timeouts: { stepMs: 3000 } }') : "");
      const project = new Project({ real: true, scenarios, files: { "tuiproof.config.ts": config } });
      if (!proof) return void (await project.run(["run", host])).exits(0, "2 passed");
      const { verdicts } = (await project.run(["control", "--all", host])).exits(0);
      expect(verdicts).toEqual({
        auto: "passes-as-declared",
        legacy: "passes-as-declared",
        proof: "fails-as-declared",
      });
      expect((await project.run(["run", host, "--grep", "proof"])).exits(0).receipt(host).strays).toEqual([]);
    },
  );
});
