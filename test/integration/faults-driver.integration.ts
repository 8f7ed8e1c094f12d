import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { one } from "../support/code.ts";
import { EVIDENCE, expectFault, RUN, run } from "../support/faults.ts";
import { BUN, cleanUpAfterAll, FIXTURES, Project, ROOT } from "../support/project.ts";

cleanUpAfterAll();

describe("the driver", () => {
  const body = async ({ app, expect, typesAbc }) => {
    await typesAbc(app);
    await app.keys("k");
    await app.write("raw");
    await expect(app.prompt, "all").toHaveLines(["ABCKRAW"]);
  };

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
      scenarios: one(body, { timeouts }),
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
