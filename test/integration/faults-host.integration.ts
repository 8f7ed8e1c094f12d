import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { one } from "../support/code.ts";
import { expectFault, RUN, run } from "../support/faults.ts";
import { cleanUpAfterAll, Project } from "../support/project.ts";

cleanUpAfterAll();

// The stand-in's faults of the body strike on a typed "!".
const onlyTypes = ({ app, typesAbc }) => typesAbc(app);
const strikes = async ({ app, expect, typesAbc }) => {
  await typesAbc(app);
  await app.type("!");
  await expect(app.prompt, "after").toHaveLines(["ABC"]);
};
const strikesLast = async ({ app, typesAbc }) => {
  await typesAbc(app);
  await app.write("!");
};

describe("the host", () => {
  const withFault = (FAULT, body, options = {}, env = {}) =>
    run({ config: { env: { FAULT } }, scenarios: one(body, options), env });

  test.concurrent("exits before it is ready", async () => {
    const project = new Project({
      config: { env: { FAULT: "exit-early" } },
      scenarios: ({ scenario, fs }) => {
        for (const name of ["one", "two"]) scenario(name, async () => fs.writeFileSync("entered", ""));
      },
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
      onlyTypes,
      { timeouts: { startupMs: 3000 } },
      2,
      /not ready within 3000 ms.*its first screen/,
    ],
    ["exits in the body", "exit", strikes, {}, 1, /host exited with code 3/],
    ["crashes in the body, under window", "crash", strikes, { settle: "window" }, 1, /host was killed by SIGKILL/],
    ["is stopped in the body", "stop", strikes, {}, 1, /host is stopped/],
    ["is stopped in the body, under window", "stop", strikes, { settle: "window" }, 1, /host is stopped/],
    ["exits after the last checkpoint", "exit", strikesLast, {}, 1, /host exited with code 3/],
    ["is stopped after the last checkpoint", "stop", strikesLast, { settle: "window" }, 1, /host is stopped/],
    [
      "ignores SIGHUP and SIGTERM",
      "ignore-signals",
      onlyTypes,
      {},
      2,
      /Cleanup failed.*did not exit within \d+ ms of SIGHUP/,
    ],
    [
      "is on its way out as the body returns",
      "slow-exit",
      async ({ app, typesAbc }) => {
        await typesAbc(app);
        await app.keys("!");
      },
      {},
      1,
      /host exited with code 0/,
    ],
    ["stops reading", "deaf", strikes, {}, 1, /host stopped answering/],
    ["stops reading, under window", "deaf", strikes, { settle: "window" }, 1, /host stopped answering/],
    [
      "stops reading a large paste",
      "deaf",
      async ({ app, typesAbc }) => {
        await typesAbc(app);
        await app.write("!");
        await app.write("x".repeat(200_000));
      },
      {},
      1,
      /stopped reading its input/,
    ],
    ["never closes a frame", "open-frame", strikes, {}, 1, /began a frame and never closed it/],
    ["installs other bytes", "tamper", onlyTypes, {}, 2, /differs from the tarball:\s+tui.js has other content/],
    ["shows a provider", "provider", onlyTypes, {}, 2, /names the provider "scripted"/],
  ])("%s", async (_, fault, body, options, code, message) => {
    expectFault(await withFault(fault, body, options), code, message);
  });

  test.concurrent("a failed polite stop after a failure is only a warning", async () => {
    const body = async () => {
      throw new Error("first");
    };
    const result = expectFault(await withFault("ignore-signals", body), 1, /threw: first/);
    expect(result.record().warnings.join()).toContain("did not exit");
    expect(result.receipt().cleanupErrors).toEqual([]);
  });

  test.concurrent("floods 1 GB, and the harness stays below 500 MB", async () => {
    const body = async ({ app, typesAbc }) => {
      await typesAbc(app);
      await app.write("!");
      await new Promise(() => {});
    };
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
    const receipt = (await withFault(fault, strikes, {}, env)).exits(0, /Left behind, and killed/).receipt();
    expect(receipt).toMatchObject({
      status: "passed",
      cleanupErrors: [],
      strays: [{ command: expect.stringContaining(command) }],
    });
  });

  test.concurrent("ignores signals, on the portable path", async () => {
    expectFault(await withFault("ignore-signals", onlyTypes, {}, { TUIPROOF_PORTABLE: "1" }), 2, /did not exit/);
  });

  test.concurrent("a 1 MB paste arrives whole, and a larger input than the limit is refused", async () => {
    const body = async ({ app, expect, fs }) => {
      const text = Array.from({ length: 125000 }, (_, n) => String(n).padStart(8, "-")).join("");
      await app.paste(text);
      await expect.poll(() => fs.readFileSync(`${app.home}/pasted`, "utf8") === text, "whole").toBe(true);
      await expect(app.paste(text.repeat(5))).rejects.toThrow("limit of 4 MiB on one input");
    };
    (await withFault("", body, { timeouts: { stepMs: 20_000, scenarioMs: 120_000 } })).exits(0);
  });
});
