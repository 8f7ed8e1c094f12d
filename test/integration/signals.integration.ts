import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { cleanUpAfterAll, eventually, Project } from "../support/project.ts";
import { registry } from "../support/registry.ts";

cleanUpAfterAll();

const hangsInBody = ({ scenario, fs, typesAbc }) => {
  scenario("one", async (app) => {
    await typesAbc(app);
    fs.writeFileSync(`${app.home}/in-body`, "");
    await new Promise(() => {});
  });
  scenario("two", typesAbc);
};
const inHome = (name) => (started) => existsSync(join(started.out, "work/v1/one/home", name));
const launcherOf = (pid) => Number(Bun.spawnSync(["ps", "-o", "pid=", "--ppid", `${pid}`]).stdout);

/** Each gives a project, and a way to see that its run has reached the phase. */
const PHASES = {
  download: (server) => [{ env: server.env }, () => server.downloads() > 0],
  "start-up": () => [{ config: { env: { FAULT: "never-draw" } } }, inHome("starts")],
  body: () => [{ scenarios: hangsInBody }, inHome("in-body")],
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
