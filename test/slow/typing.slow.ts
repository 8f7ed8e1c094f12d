import { expect, test } from "bun:test";
import { join } from "node:path";
import { busyCores } from "../../scripts/load.ts";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, FIXTURES, Project } from "../support/project.ts";

cleanUpAfterAll();

const tenKeys = async ({ app, expect, rounds }) => {
  for (let round = 0; round < rounds; round++) {
    await app.keys("Aa1bBC2cDd");
    await expect(app.prompt).toHaveLines(["Aa1bBC2cDd"]);
    await app.keys("<C-u>");
  }
};

function runOn(spec, body, values, options) {
  const config = {
    plugin: { path: join(FIXTURES, "deferred") },
    hosts: { host: spec },
    timeouts: { scenarioMs: 900_000 },
  };
  return new Project({ real: true, config, scenarios: one(body, options), values }).run();
}

test.each([
  ["opencode@1.18.34", "fence", 100],
  ["opencode@2.0.15", "fence", 100],
  ["opencode@2.0.15", "window", 20],
  ["pi@0.73.1", "window", 100],
])("on %s by %s no key overtakes a timer, in %d rounds calm and as many busy", async (spec, settle, rounds) => {
  for (const busy of [false, true]) {
    using _ = busy ? busyCores() : undefined;
    expect((await runOn(spec, tenKeys, { rounds }, { settle })).exits(0).record("host").checkpoints).toHaveLength(
      rounds,
    );
  }
});

test.each(["opencode@1.18.34", "opencode@2.0.15"])("on %s no key overtakes after a checkpoint", async (spec) => {
  const body = async ({ app, expect }) => {
    for (let round = 0; round < 50; round++) {
      await app.keys("+");
      // One that was already true would be held, and that wait would hide an overtaking key.
      await expect(app.prompt).toContainText("+");
      await app.keys("a");
      await expect(app.prompt).toHaveLines(["+-a"]);
      await app.keys("<C-u>");
      await expect(app.prompt).toHaveLines([""]);
    }
  };
  using _ = busyCores();
  (await runOn(spec, body)).exits(0);
});

test.each(["opencode@1.18.34", "opencode@2.0.15"])(
  "%s takes 1,500 typed characters on a busy machine",
  async (spec) => {
    const body = async ({ app, expect }) => {
      await app.type(`${"word ".repeat(299)}last.`);
      await expect(app.prompt).toContainText("last.");
    };
    using _ = busyCores();
    (await runOn(spec, body)).exits(0);
  },
);
