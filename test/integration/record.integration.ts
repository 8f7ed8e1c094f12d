import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, Project } from "../support/project.ts";
import { drive } from "../support/self.ts";

cleanUpAfterAll();

const FILE = "test/e2e/made.e2e.ts";
const bodyOf = (project) =>
  readFileSync(join(project.root, FILE), "utf8")
    .split("\n")
    .slice(2, -2)
    .map((line) => line.trim());

async function records(body, project = new Project()) {
  await drive(project, ["record", "v1", FILE], { ready: "Recording", scenarios: one(body) });
  return project;
}

test.concurrent("a recording is written as a person would, and shown able to fail", async () => {
  const project = await records(async ({ app, expect, fs, root }) => {
    await app.type("12 ab");
    await app.keys("<Left><C-a><C-]>");
    await expect(app.screen).toContainText('await expect(app.prompt).toHaveLines(["12 AB"]);');
    await app.type("capitals");
    await app.keys("<CR>");
    await expect(app.screen).toContainText("Recording, 1 checkpoint.");
    await app.paste("two\nlines");
    await expect(app.screen).toContainText("PASTED");
    await app.resize(115, 40);
    await expect.poll(() => fs.readFileSync(`${root}/test/e2e/made.e2e.ts`, "utf8")).toContain("resize");
    await app.keys("<C-\\>");
    expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
    await expect(app.screen).toContainText('It passes with the plugin, and fails at "capitals" without it.');
    await expect(app.terminal).toBeRestored();
  });
  expect(bodyOf(project)).toEqual([
    'scenario("made", { withoutPlugin: { failsAt: "capitals", received: ["12 ab"] } }, async (app) => {',
    'await app.type("12 ab");',
    'await app.keys("<Left><C-a>");',
    'await expect(app.prompt, "capitals").toHaveLines(["12 AB"]);',
    'await app.paste("two\\nlines");',
    "await app.resize(115, 40);",
  ]);
  (await project.run(["run", FILE])).exits(0);
  (await project.run(["control", FILE])).exits(0);
});

test.concurrent("a recording that passes without the plugin is said to prove nothing", async () => {
  const project = await records(async ({ app, expect }) => {
    await app.type("123");
    await app.keys("<CR>45<C-]><CR><C-\\>");
    expect(await app.waitForExit()).toEqual({ code: 1, signal: null });
    await expect(app.screen).toContainText("proves nothing");
  });
  expect(bodyOf(project)).toEqual([
    'scenario("made", { withoutPlugin: "passes" }, async (app) => {',
    'await app.submit("123");',
    'await app.type("45");',
    'await expect(app.prompt, "prompt").toHaveLines(["45"]);',
  ]);
});

test.concurrent("a crash loses no step, and the terminal is restored", async () => {
  const code = '...(await Bun.write("pid", String(process.pid)) && {})';
  const crashes = async ({ app, expect, fs, root }) => {
    await app.keys("12<Left>3");
    await expect(app.screen).toContainText("┃  123");
    process.kill(Number(fs.readFileSync(`${root}/pid`, "utf8")), "SIGKILL");
    await app.waitForExit();
    await expect(app.terminal).toBeRestored();
  };
  const project = await records(crashes, new Project({ code }));
  expect(bodyOf(project).slice(1)).toEqual([
    'await app.type("12");',
    'await app.keys("<Left>");',
    'await app.type("3");',
  ]);
});

test.concurrent("record overwrites nothing, and needs a terminal", async () => {
  const project = new Project({ files: { [FILE]: "// mine\n" } });
  const scenarios = one(async ({ app, expect }) => {
    expect(await app.waitForExit()).toEqual({ code: 2, signal: null });
    await expect(app.screen).toContainText("record overwrites nothing");
  });
  await drive(project, ["record", "v1", FILE], { ready: "exists", scenarios });
  expect(readFileSync(join(project.root, FILE), "utf8")).toBe("// mine\n");
  (await project.cli(["record", "v1", "new.e2e.ts"])).exits(2, /needs a terminal/);
  expect(existsSync(join(project.root, "new.e2e.ts"))).toBe(false);
});

test.concurrent("a recording does not take another scenario's name", async () => {
  const project = new Project({ scenarios: ({ scenario, typesAbc }) => scenario("Made", typesAbc) });
  await records(async ({ app, expect }) => {
    await app.keys("a<C-]><CR><C-\\>");
    expect((await app.waitForExit()).code).toBe(0);
    await expect(app.screen).toContainText('scenario("made-2"');
  }, project);
  (await project.cli(["run", "--list"])).exits(0, "made-2");
});
