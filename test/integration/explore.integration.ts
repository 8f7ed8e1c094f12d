import { expect, test } from "bun:test";
import { cleanUpAfterAll, Project, run, shoutSource, write } from "../support/project.ts";

cleanUpAfterAll();

const ARGS = ["explore", "--seed", "1", "--steps", "40"];
const afterBa = (action) =>
  shoutSource(
    {},
    `let typed = "";
    export default { async tui(api) { api.onText((text) => {
      typed += text;
      if (typed.endsWith("ba")) ${action};
      return text;
    }); } };`,
  );
const config = { plugin: { path: "plugin" }, explore: { only: true, keys: ["a", "b"] } };

test.concurrent("a throw is shrunk, and written as a scenario that fails until it is mended", async () => {
  const project = new Project({ config, files: afterBa('throw new Error("boom")') });
  const result = (await project.run(ARGS)).exits(1, "boom", "It takes 2 steps, and was confirmed");
  expect(result.read("found.e2e.ts")).toContain('await app.keys("ba");');
  write(project.root, { "test/e2e/main.e2e.ts": result.read("found.e2e.ts") });
  (await project.run()).exits(1, "boom");
  write(project.root, afterBa("typed = ''"));
  (await project.run()).exits(0);
});

test.concurrent("a throw that comes late is seen after the last step, and its scenario waits for it", async () => {
  const project = new Project({ config, files: afterBa('setTimeout(() => { throw new Error("boom"); }, 1200)') });
  const result = (await project.run(["explore", "--seed", "1", "--steps", "6"])).exits(
    1,
    "It takes 2 steps, and was confirmed",
  );
  expect(result.read("found.e2e.ts")).toContain("holdMs");
});

test.concurrent("what the host does without the plugin too is not blamed on it", async () => {
  const explore = { only: true, keys: ["z"] };
  const code = `explore: { ...${JSON.stringify(explore)}, invariants: { short: (app) => app.prompt.lines()[0].length < 3 } }`;
  const result = await run({ code }, ["explore", "--seed", "1", "--steps", "3"]);
  expect(result.exits(0, "Step 3 fails without the plugin too").has("found.e2e.ts")).toBe(false);
});

test.concurrent("a program with no keys is refused, and is not started", async () => {
  const hosts = { sh: { command: ["sh"], ready: "$" } };
  const result = await run({ config: { plugin: false, hosts } }, ["explore"]);
  expect(result.exits(2, "explore.keys").has("summary.json")).toBe(false);
});
