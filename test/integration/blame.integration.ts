// Whose fault it is when a host never gets ready.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { cleanUpAfterAll, run, shoutSource } from "../support/project.ts";

cleanUpAfterAll();

const withPlugin = (tui, config) => ({
  config: { plugin: { path: "plugin" }, ...config },
  files: shoutSource({}, tui),
});

test.concurrent.each([
  ["ends", "process.exit(9)", /exited with code 9 before it was ready, while waiting for the TUI half of shout/],
  ["hangs", "await new Promise(() => {})", /not ready within 4000 ms: still waiting for the TUI half of shout/],
])("a plugin that %s a host which starts without it is blamed", async (_, statement, message) => {
  const setup = withPlugin(`export default { async tui() { ${statement}; } };`, { timeouts: { startupMs: 4000 } });
  const result = (await run(setup)).exits(1, message, "Without the plugin it starts.");
  expect(result.record()).toMatchObject({ status: "failed", error: { kind: "load" }, loaded: [] });
  expect(readdirSync(result.path("work/v1"))).toEqual(["one"]);
});

test.concurrent("a host that dies without the plugin too is an error", async () => {
  (await run({ config: { env: { FAULT: "exit-early" } } })).exits(2, "It does not start without the plugin either.");
});

test.concurrent("the receipt names what was seen active", async () => {
  expect((await run({})).exits(0).record().loaded).toEqual(["tui"]);
});

test.concurrent("an install that failed is tried again only in a sandbox that differs", async () => {
  const result = await run({
    config: { plugin: { path: "plugin" }, env: { FAULT: "no-install" } },
    files: shoutSource({ dependencies: { sibling: "workspace:*" } }),
    scenarios: ({ scenario, typesAbc }) => {
      scenario("first", typesAbc);
      scenario("second", typesAbc);
      scenario("mended", { env: { FAULT: "none" } }, typesAbc);
    },
  });
  const started = (name) => result.has("work/v1", name, "home/starts");
  expect(
    result
      .exits(1, "is not tried again")
      .receipt()
      .scenarios.map(({ error }) => error?.kind),
  ).toEqual(["load", "load", undefined]);
  expect([started("first"), started("second")]).toEqual([true, false]);
});
