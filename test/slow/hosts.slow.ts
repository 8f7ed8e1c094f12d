import { expect, test } from "bun:test";
import { cpSync, existsSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { closeBrowsersAfterAll, openReport } from "../support/browser.ts";
import { one } from "../support/code.ts";
import { BUN, cleanUpAfterAll, eventually, Project, ROOT, run } from "../support/project.ts";

cleanUpAfterAll();
closeBrowsersAfterAll();

const vimlite = { path: join(ROOT, "examples/vimlite") };
const typesPlainly = async (app, expect) => {
  await app.type("abc");
  await expect(app.prompt, "typed").toHaveLines(["abc"]);
};
const values = { typesPlainly };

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
  const scenarios = one(async ({ app, expect, fs, typesPlainly }) => {
    await typesPlainly(app, expect);
    fs.writeFileSync("in-body", "");
    await new Promise(() => {});
  });
  const project = new Project({ real: true, config: { plugin: vimlite }, scenarios, values });
  const started = project.begin(["run", host], { graceMs: 3000 });
  await eventually("the body", () => existsSync(join(project.root, "in-body")));
  process.kill(Number(Bun.spawnSync(["ps", "-o", "pid=", "--ppid", `${started.pid()}`]).stdout), "SIGKILL");
  expect((await started.done).receipt(host).status).toBe("running");
});

test.concurrent("v2 does not look for the author's model servers", async () => {
  const asked = [];
  const fetch = (request) => new Response(`${asked.push(request.url)}`, { status: 404 });
  const servers = [11434, 1234, 8000].map((port) => Bun.serve({ hostname: "127.0.0.1", port, fetch }));
  const scenarios = one(({ app, expect, typesPlainly }) => typesPlainly(app, expect));
  const result = await run({ real: true, config: { plugin: false }, scenarios, values }, ["run", "v2"]);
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
  const scenarios = ({ scenario, expect, typesPlainly }) => {
    scenario("wrong-text", async (app) => {
      await typesPlainly(app, expect);
      await app.type("def");
      await expect(app.prompt).toHaveLines(["abc def"], { timeoutMs: 500 });
    });
    scenario("crash", async (app) => {
      await app.signal("SIGKILL");
      await typesPlainly(app, expect);
    });
    scenario("throws", async (app) => {
      await app.keys("<C-y>");
      await expect(app.prompt).toHaveLines(["done"], { timeoutMs: 500 });
    });
    scenario("surprise", { model: true }, async (app) => {
      await app.submit("nobody expects this");
      await expect(app.transcript).toContainText("never");
    });
    scenario("timeout", { timeouts: { scenarioMs: 15_000 } }, async (app) => {
      await typesPlainly(app, expect);
      await app.keys("<Left>");
      await new Promise(() => {});
    });
  };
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
  const result = (await run({ real: true, scenarios, values, files }, ["run", "v2"])).exits(1, ...causes);
  await using report = await openReport(result.path("report.html"));
  await report.choose("wrong-text");
  await report.screen("abcdef");
  await report.click(".timeline button", "typed");
  await report.screen("abcdef", false);
  await report.screen("abc");
});
