// The fault matrix. Every run is also checked for surviving processes and temporary folders, by Project.
import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUN, CLI, cleanUpAfterAll, FIXTURES, Project, ROOT, scenario, TYPES_ABC } from "../support/project.ts";

cleanUpAfterAll();

// With two jobs, so that the promises hold for scenarios side by side too.
const RUN = ["run", "--jobs", "2"];
const run = (setup, options) => new Project(setup).run(RUN, options);

const STATUS = { 1: "failed", 2: "error" };
const EVIDENCE = ["failure.txt", "failure.json", "failure-status.json", "failure.termctrl"];
const STRIKE = `${TYPES_ABC} await app.type("!"); await expect(app.prompt, "after").toHaveLines(["ABC"]);`;

function expectFault(result, code, message, evidence = EVIDENCE) {
  result.exits(code, message);
  expect(result.summary).toMatchObject({ status: STATUS[code], exitCode: code });
  expect(result.receipt().status).toBe(STATUS[code]);
  expect(result.record().status).toBe(STATUS[code]);
  expect(result.record().error.message).toMatch(message);
  expect(evidence.filter((file) => !result.has("v1/one", file))).toEqual([]);
  return result;
}

describe("the driver", () => {
  const body = `${TYPES_ABC} await app.keys("k"); await app.write("raw"); await expect(app.prompt, "all").toHaveLines(["ABCKRAW"]);`;
  test.concurrent.each([
    ["never says hello", "stall hello", /did not answer its hello/, ["failure-status.json"]],
    ["stalls on launch", "stall launch", /did not answer the launch/, ["failure-status.json"]],
    ["stalls on type", "stall abc", /did not answer a write/, EVIDENCE],
    ["stalls on a key", "stall k", /did not answer a write/, EVIDENCE],
    ["stalls on a raw write", "stall raw", /did not answer a write/, EVIDENCE],
    ["stalls on status", "stall status", /did not answer a status request/, EVIDENCE],
    ["stalls on shutdown", "stall shutdown", /Cleanup failed.*did not answer its shutdown/, EVIDENCE],
    ["aborts", "abort k", /driver was killed by SIG(ABRT|ILL|TRAP)/, EVIDENCE],
    ["sends garbage", "garbage k", /invalid termctrl driver response/, EVIDENCE],
    ["is killed", "kill k", /driver was killed by SIGKILL/, EVIDENCE],
    ["is stopped", "stop k", /did not answer a write/, EVIDENCE],
  ])("%s", async (_, fault, message, evidence) => {
    const timeouts = evidence === EVIDENCE ? {} : { startupMs: 3000 };
    const project = new Project({
      scenarios: scenario("one", body, JSON.stringify({ timeouts })),
      env: { DRIVER_FAULT: fault },
    });
    const launcher = [...BUN, "--preload", join(FIXTURES, "stand-in/use-driver.js"), join(ROOT, "src/cli/main.ts")];
    expectFault(await project.start([...launcher, ...RUN, "--out", "OUT"]).done, 2, message, evidence);
  });

  test.concurrent("TERMCTRL_BINARY is refused and recorded", async () => {
    const result = (await run({ env: { TERMCTRL_BINARY: "/bin/true" } })).exits(2);
    expect(result.receipt().error.message).toContain("TERMCTRL_BINARY is set to /bin/true");
    expect(result.record().status).toBe("not-run");
  });
});

describe("the host", () => {
  const withFault = (FAULT, body, options = {}, env = {}) =>
    run({ config: { env: { FAULT } }, scenarios: scenario("one", body, JSON.stringify(options)), env });

  test.concurrent("exits before it is ready", async () => {
    const body = 'fs.writeFileSync("entered", "");';
    const project = new Project({
      config: { env: { FAULT: "exit-early" } },
      scenarios: scenario("one", body) + scenario("two", body),
    });
    const result = expectFault(await project.run(RUN), 2, /exited with code 7 before it was ready/);
    expect(existsSync(join(project.root, "entered"))).toBe(false);
    expect(result.read("work/v1/one/home/starts")).toBe("start\n");
    expect(JSON.parse(result.read("v1/one/failure-status.json")).exit).toEqual({ code: 7, signal: null });
    expect(result.read("v1/two/host-error.log")).toBe(
      `level=ERROR message="private trouble in ${result.path("work/v1/two/workspace")}"\n`,
    );
  });

  test.concurrent.each([
    [
      "never draws",
      "never-draw",
      TYPES_ABC,
      { timeouts: { startupMs: 3000 } },
      2,
      /not ready within 3000 ms.*its first screen/,
    ],
    ["exits in the body", "exit", STRIKE, {}, 1, /host exited with code 3/],
    ["crashes in the body, under window", "crash", STRIKE, { settle: "window" }, 1, /host was killed by SIGKILL/],
    ["is stopped in the body", "stop", STRIKE, {}, 1, /host is stopped/],
    ["is stopped in the body, under window", "stop", STRIKE, { settle: "window" }, 1, /host is stopped/],
    ["exits after the last checkpoint", "exit", `${TYPES_ABC} await app.write("!");`, {}, 1, /host exited with code 3/],
    [
      "is stopped after the last checkpoint",
      "stop",
      `${TYPES_ABC} await app.write("!");`,
      { settle: "window" },
      1,
      /host is stopped/,
    ],
    [
      "ignores SIGHUP and SIGTERM",
      "ignore-signals",
      TYPES_ABC,
      {},
      2,
      /Cleanup failed.*did not exit within \d+ ms of SIGHUP/,
    ],
    [
      "is on its way out as the body returns",
      "slow-exit",
      `${TYPES_ABC} await app.keys("!");`,
      {},
      1,
      /host exited with code 0/,
    ],
    ["stops reading", "deaf", STRIKE, {}, 1, /host stopped answering/],
    ["stops reading, under window", "deaf", STRIKE, { settle: "window" }, 1, /host stopped answering/],
    [
      "stops reading a large paste",
      "deaf",
      `${TYPES_ABC} await app.write("!"); await app.write("x".repeat(200000));`,
      {},
      1,
      /stopped reading its input/,
    ],
    ["never closes a frame", "open-frame", STRIKE, {}, 1, /began a frame and never closed it/],
    ["installs other bytes", "tamper", TYPES_ABC, {}, 2, /differs from the tarball:\s+tui.js has other content/],
    ["shows a provider", "provider", TYPES_ABC, {}, 2, /names the provider "scripted"/],
  ])("%s", async (_, fault, body, options, code, message) => {
    expectFault(await withFault(fault, body, options), code, message);
  });

  test.concurrent("a failed polite stop after a failure is only a warning", async () => {
    const result = expectFault(await withFault("ignore-signals", 'throw new Error("first");'), 1, /threw: first/);
    expect(result.record().warnings.join()).toContain("did not exit");
    expect(result.receipt().cleanupErrors).toEqual([]);
  });

  test.concurrent("floods 1 GB, and the harness stays below 500 MB", async () => {
    const body = `${TYPES_ABC} await app.write("!"); await new Promise(() => {});`;
    const result = await withFault(
      "flood",
      body,
      { timeouts: { stepMs: 20_000, scenarioMs: 120_000 } },
      { WITNESS_MEMORY: "1" },
    );
    expectFault(result, 2, /past the limit of \d+ MiB on a recording/);
    expect(result.peakKb).toBeWithin(50_000, 500_000_000 / 1024);
  });

  test.concurrent.each([
    ["leaves a daemon with no session, parent or environment", "daemon", "sleep 7001", {}],
    ["leaves a child, on the portable path", "plain-child", "sleep 7002", { TUIPROOF_PORTABLE: "1" }],
    ["leaves a group of its own, on the portable path", "own-group", "sleep 7003", { TUIPROOF_PORTABLE: "1" }],
  ])("%s", async (_, fault, command, env) => {
    const receipt = (await withFault(fault, STRIKE, {}, env)).exits(0, /Left behind, and killed/).receipt();
    expect(receipt).toMatchObject({
      status: "passed",
      cleanupErrors: [],
      strays: [{ command: expect.stringContaining(command) }],
    });
  });

  test.concurrent("ignores signals, on the portable path", async () => {
    expectFault(await withFault("ignore-signals", TYPES_ABC, {}, { TUIPROOF_PORTABLE: "1" }), 2, /did not exit/);
  });

  test.concurrent("a 1 MB paste arrives whole, and a larger input than the limit is refused", async () => {
    const body = `
      const text = Array.from({ length: 125000 }, (_, n) => String(n).padStart(8, "-")).join("");
      await app.paste(text);
      await expect.poll(() => fs.readFileSync(app.home + "/pasted", "utf8") === text, "whole").toBe(true);
      await expect(app.paste(text.repeat(5))).rejects.toThrow("limit of 4 MiB on one input");`;
    (await withFault("", body, { timeouts: { stepMs: 20_000, scenarioMs: 120_000 } })).exits(0);
  });
});

describe("the scenario", () => {
  const short = "{ timeouts: { scenarioMs: 7000, cleanupMs: 1000 } }";
  test.concurrent.each(
    [
      ["throws", `${TYPES_ABC} throw new Error("mine");`, 1, /The body threw: mine/],
      ["never returns", `${TYPES_ABC} await new Promise(() => {});`, 1, /timed out after 7000 ms/, short],
      ["spins", `${TYPES_ABC} for (;;);`, 1, /timed out after 7000 ms. Its body never yielded/, short],
      ["calls process.exit", `${TYPES_ABC} process.exit(0);`, 2, /called process.exit\(0\)/],
      [
        "calls process.exit and catches it",
        `${TYPES_ABC} try { process.exit(0); } catch {}`,
        2,
        /called process.exit\(0\)/,
      ],
      [
        "kills its worker",
        `${TYPES_ABC} process.kill(process.pid, "SIGKILL");`,
        2,
        /worker was killed by SIGKILL and left no result/,
      ],
      [
        "leaves a checkpoint un-awaited",
        `${TYPES_ABC} expect(app.prompt, "loose").toHaveLines(["no"]);`,
        2,
        /"loose" was not awaited/,
      ],
      [
        "leaves un-awaited a step that ends in time",
        `app.keys("<Left>"); ${TYPES_ABC}`,
        2,
        /keys\("<Left>"\) was not awaited/,
      ],
      [
        "leaves a rejection unhandled",
        `Promise.reject(new Error("stray")); ${TYPES_ABC}`,
        2,
        /left a rejection or an exception unhandled/,
      ],
      [
        "leaves a rejection unhandled as it returns",
        `${TYPES_ABC} Promise.reject(new Error("stray"));`,
        2,
        /unhandled/,
      ],
      ["has no checkpoint", 'await app.type("abc"); expect(1).toBe(1);', 2, /has no checkpoint/],
      [
        "catches a failed checkpoint",
        `await expect(app.prompt, "no").toHaveLines(["x"], { timeoutMs: 0 }).catch(() => {}); ${TYPES_ABC}`,
        1,
        /Checkpoint "no" failed/,
      ],
      [
        "gives a checkpoint an unsafe name",
        'await expect(app.prompt, "../x").toHaveLines([""]);',
        2,
        /checkpoint name "..\/x" must match/,
      ],
      ["expects a trailing space", 'await expect(app.prompt).toHaveLines(["a "]);', 2, /trailing space/],
    ].map((row) => [...row, "{}"].slice(0, 5)),
  )("%s", async (_, body, code, message, options) => {
    expectFault(await run({ scenarios: scenario("one", body, options) }), code, message);
  });

  test.concurrent("one that kills its worker costs only itself, on the portable path too", async () => {
    const scenarios = scenario("one", `${TYPES_ABC} process.kill(process.pid, "SIGKILL");`) + scenario("two");
    const result = (await run({ scenarios, env: { TUIPROOF_PORTABLE: "1" } }, { graceMs: 3000 })).exits(2);
    expect(result.receipt().scenarios.map(({ status }) => status)).toEqual(["error", "passed"]);
    expect(result.record().checkpoints).toMatchObject([{ name: "typed", status: "passed" }]);
  });

  test.concurrent.each([
    ["has a syntax error", "scenario(((", /main.e2e.ts cannot be imported.*main.e2e.ts:3/s],
    [
      "hangs at import",
      "await new Promise(() => setInterval(() => {}, 99));",
      /import of .*main.e2e.ts did not end within 4000 ms/,
    ],
    ["spins at import", "for (;;);", /import of .*main.e2e.ts did not end within 4000 ms/],
    ["exits at import", `${scenario("one")} process.exit(0);`, /called process.exit/],
    ["has a duplicate name", scenario("same") + scenario("Same"), /"Same" is a duplicate/],
    ["has an unsafe name", scenario("../up"), /name "..\/up" must match/],
    ["has an unknown option", scenario("one", "", "{ modle: true }"), /unknown key "modle". Did you mean "model"\?/],
    ["is not there", "", /No scenario is selected/],
  ])("%s", async (_, scenarios, message) => {
    const result = (await run({ scenarios, config: { timeouts: { startupMs: 4000 } } })).exits(2, message);
    expect(result.receipt()).toMatchObject({
      status: "error",
      scenarios: [],
      error: { message: expect.stringMatching(message) },
    });
  });
});

describe("the disk", () => {
  test.concurrent("the output becomes unwritable", async () => {
    const spoil =
      'const folder = app.workspace + "/../../../../v1"; fs.renameSync(folder, folder + "-moved"); fs.writeFileSync(folder, "");';
    const result = (await run({ scenarios: scenario("one", `${spoil} ${TYPES_ABC}`) + scenario("two") })).exits(
      2,
      /Cannot write .*ENOTDIR/,
    );
    expect(result.summary.status).toBe("error");
    expect(result.receipt("v1-moved").status).toBe("running");
  });

  test.concurrent("the output becomes full", async () => {
    const fill = 'try { fs.writeFileSync(app.workspace + "/ballast", Buffer.alloc(8 << 20)); } catch {}';
    const project = new Project({ scenarios: scenario("one", `${fill} ${TYPES_ABC}`) });
    const script =
      'mkdir "$0" && mount -t tmpfs -o size=4m tmpfs "$0" && { "$@" --out "$0"; code=$?; cp -r "$0/v1" "$0/summary.json" ..; exit $code; }';
    (await project.start(["unshare", "-rm", "sh", "-c", script, "OUT", ...CLI, ...RUN]).done).exits(
      2,
      /ENOSPC|No space left/,
    );
    for (const file of ["v1/receipt.json", "summary.json"]) {
      expect(JSON.parse(readFileSync(join(project.base, file), "utf8")).status).toBeOneOf(["running", "error"]);
    }
  });
});
