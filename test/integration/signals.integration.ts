import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { BUN, cleanUpAfterAll, eventually, Project, ROOT, scenario, TYPES_ABC } from "../support/project.ts";
import { registry } from "../support/registry.ts";

cleanUpAfterAll();

const HANGS = `${TYPES_ABC} fs.writeFileSync(app.home + "/in-body", ""); await new Promise(() => {});`;
const inHome = (name) => (started) => existsSync(join(started.out, "work/v1/one/home", name));
const launcherOf = (pid) => Number(Bun.spawnSync(["ps", "-o", "pid=", "--ppid", `${pid}`]).stdout);

/** Each gives a project, and a way to see that its run has reached the phase. */
const PHASES = {
  download: (server) => [{ env: server.env }, () => server.downloads() > 0],
  "start-up": () => [{ config: { env: { FAULT: "never-draw" } } }, inHome("starts")],
  body: () => [{ scenarios: scenario("one", HANGS) + scenario("two") }, inHome("in-body")],
  cleanup: () => [{ config: { env: { FAULT: "ignore-signals" } } }, inHome("asked-politely")],
};

async function reach(phase, server, options, more = {}) {
  const [setup, reached] = PHASES[phase](server);
  const started = new Project({
    ...setup,
    env: { ...setup.env, ...more.env },
    config: { ...setup.config, ...more.config },
  }).begin(more.args, options);
  await eventually(phase, () => reached(started));
  return started;
}

const rows = Object.keys(PHASES).flatMap((phase) => ["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => [signal, phase]));
test.concurrent.each(rows)("%s during %s", async (signal, phase) => {
  using server = registry([{ serve: "stall" }]);
  const started = await reach(phase, server);
  process.kill(started.pid(), signal);
  const code = 128 + constants.signals[signal];
  const result = (await started.done).exits(code, `Interrupted by ${signal}`);
  expect(result.summary).toMatchObject({ status: "interrupted", exitCode: code });
  expect(result.receipt().status).toBe("interrupted");
  if (phase !== "body") return;
  expect(inHome("asked-politely")(started)).toBe(true);
  expect(result.receipt().scenarios.map(({ status }) => status)).toEqual(["error", "not-run"]);
});

test.concurrent("a second Ctrl+C skips the polite step", async () => {
  // The polite step would take ten minutes, and the witness would never report.
  const config = { env: { FAULT: "ignore-signals" }, timeouts: { cleanupMs: 1_000_000 } };
  const started = await reach("body", undefined, {}, { config });
  process.kill(started.pid(), "SIGINT");
  await eventually("the polite step", () => inHome("asked-politely")(started));
  // Two within 50 ms are one Ctrl+C, echoed by a package manager.
  await Bun.sleep(100);
  process.kill(started.pid(), "SIGINT");
  let result;
  started.done.then((run) => {
    result = run;
  });
  await eventually("the end of the run", () => result);
  expect(result.exits(130).receipt().status).toBe("interrupted");
});

test.concurrent.each([
  ["bin/tuiproof.js", (pid) => pid, {}],
  ["the launcher", launcherOf, {}],
  ["the launcher, with two jobs", launcherOf, { args: ["run", "--jobs", "2"] }],
  ["the launcher, on the portable path", launcherOf, { env: { TUIPROOF_PORTABLE: "1" } }],
])("SIGKILL of %s leaves nothing after 3 s, and no pass", async (_, victim, more) => {
  const started = await reach(
    "body",
    undefined,
    { graceMs: 3000 },
    { ...more, config: { env: { FAULT: "ignore-signals" } } },
  );
  process.kill(victim(started.pid()), "SIGKILL");
  const result = await started.done;
  expect(result.receipt().status).toBeOneOf(["running", "interrupted"]);
  expect(result.summary.status).toBeOneOf(["running", "interrupted"]);
});

const script = (body) => `import { expect, launch } from ${JSON.stringify(join(ROOT, "src/index.ts"))};\n${body}`;
const config = 'export default { plugin: { tarball: "shout.tgz" }, hosts: { v1: "opencode@1.99.0" } };';

function runScript(body, options) {
  const project = new Project({ files: { "script.ts": script(body), "tuiproof.config.ts": config } });
  return project.start([...BUN, "script.ts"], { ...options, env: { TMPDIR: project.base } }).done;
}

test.concurrent("launch() gives a script the same app, and cleans up", async () => {
  (await runScript(`{ await using app = await launch({ host: "v1" }); ${TYPES_ABC} } console.log("closed");`)).exits(
    0,
    "closed",
  );
});

test.concurrent("a failed checkpoint under launch() throws with both values", async () => {
  const body = 'await using app = await launch({ host: "v1", noPlugin: true, timeouts: { stepMs: 2000 } });';
  (await runScript(`${body} ${TYPES_ABC}`)).exits(1, 'Expected: ["ABC"]', 'Received: ["abc"]');
});

test.concurrent("SIGKILL of a script that called launch() leaves nothing", async () => {
  const result = await runScript(
    `const app = await launch({ host: "v1" }); ${TYPES_ABC} process.kill(process.pid, "SIGKILL");`,
    { graceMs: 3000 },
  );
  expect(result.signal, result.output).toBe("SIGKILL");
});

test.concurrent("what cannot be verified gone is an error on every retry, and blocks later launches", async () => {
  // The process table is made to show one process for ever.
  const body = `
    import { Tree } from ${JSON.stringify(join(ROOT, "src/process/tree.ts"))};
    const app = await launch({ host: "v1", timeouts: { cleanupMs: 2000 } });
    const { scan } = Tree.prototype;
    Tree.prototype.scan = function () { return [...scan.call(this), { pid: 2 ** 30, ppid: 1, pgid: 1, state: "zombie", start: "0" }]; };
    for (const attempt of [app.close, app.close]) await attempt().catch((error) => console.log("close:", error.message.split("\\n")[0]));
    Tree.prototype.scan = scan;
    await launch({ host: "v1" }).catch((error) => console.log("launch:", error.message));`;
  const result = (await runScript(body)).exits(0, /launch: .*Nothing more is started after a failed cleanup/);
  expect(
    result.output.match(/close: Cleanup failed. These processes could not be verified gone: 1073741824/g),
  ).toHaveLength(2);
});
