// watch and record on the real hosts, and watch over many saves.
import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "../../src/process/table.ts";
import root from "../../tuiproof.config.ts";
import { one, types } from "../support/code.ts";
import { cleanUpAfterAll, Project, ROOT, shoutSource, write } from "../support/project.ts";
import { drive } from "../support/self.ts";
import { watching } from "../support/watching.ts";

cleanUpAfterAll();

const FILE = "test/e2e/made.e2e.ts";

function withVimlite(files) {
  const project = new Project({ real: true, config: { plugin: { path: "plugin" }, hosts: root.hosts }, files });
  cpSync(join(ROOT, "examples/vimlite"), join(project.root, "plugin"), { recursive: true });
  return project;
}

test.each(["v1", "v2"])("word-motion, recorded on %s, passes run and control on both hosts", async (host) => {
  const project = withVimlite();
  const scenarios = one(async ({ app, expect }) => {
    await app.type("one two three");
    await app.keys("<Esc>0<C-]>");
    await expect(app.screen).toContainText("Checkpoint: Enter takes it");
    await app.keys("<CR>wiX");
    await expect(app.screen).toContainText("one Xtwo three");
    await app.keys("<C-]><CR><C-\\>");
    expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
    await expect(app.terminal).toBeRestored();
  });
  await drive(project, ["record", host, FILE], { ready: "Recording", scenarios, stepMs: 60_000 });
  const source = readFileSync(join(project.root, FILE), "utf8");
  expect(source).toMatch(/type\("one two three"\);\s+await app.keys\("<Esc>0"\).*keys\("wiX"\).*\["one Xtwo three"\]/s);
  (await project.run(["run", FILE])).exits(0, /2 passed/);
  (await project.run(["control", FILE])).exits(0, /v1 +fails-as-declared/, /v2 +fails-as-declared/);
});

test.each(["v1", "v2"])("a turn that is recorded on %s, with its model played by hand, replays", async (host) => {
  const project = withVimlite();
  const scenarios = one(async ({ app, expect }) => {
    await app.type("count");
    await app.keys("<CR>");
    await expect(app.screen).toContainText("The model is asked: count");
    await app.type("!echo $((6 * 7))\r");
    await expect(app.screen).toContainText("The tool gave: 42");
    await app.type("It is forty-two.\r");
    await expect(app.screen).not.toContainText("The tool gave");
    await expect(app.screen).toContainText("It is forty-two.");
    await app.keys("ab<Esc>0x<C-]><CR><C-\\>");
    expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
  });
  await drive(project, ["record", host, FILE, "--model"], { ready: "Recording", scenarios, stepMs: 60_000 });
  const source = readFileSync(join(project.root, FILE), "utf8");
  expect(source).toMatch(/reply\(\).shell\("echo .*reply\(\).text\("It is forty-two."\).*submit\("count"\)/s);
});

test.each(["v1", "v2"])("watch on %s judges each save by that save's code", async (host) => {
  const project = withVimlite({ [FILE]: readFileSync(join(ROOT, "test/e2e/editing.e2e.ts"), "utf8") });
  const entry = `plugin/${JSON.parse(readFileSync(join(project.root, "plugin/package.json"), "utf8")).exports["./tui"]}`;
  const sound = readFileSync(join(project.root, entry), "utf8");
  using watch = watching(project, [host, "--grep", "word-motion"]);
  expect(await watch.verdict()).toMatch(/run passed/);
  expect(await watch.save({ [entry]: `throw new Error("saved wrong");\n${sound}` })).toMatch(
    /saved wrong.*run failed/s,
  );
  expect(await watch.save({ [entry]: `${sound}}{` })).toMatch(/syntax error.*run failed/is);
  expect(await watch.save({ [entry]: sound })).toMatch(/run passed/);
  (await watch.end()).exits(130);
});

test("watch takes 100 saves with flat memory and no stale verdict", async () => {
  const tui = (mark) => `export default { async tui(api) { api.onText(() => "${mark}"); } };`;
  const project = new Project({
    config: { plugin: { path: "plugin" } },
    files: shoutSource({}, tui("right")),
    scenarios: one(({ app, expect, types }) => types(app, expect, "a", "right")),
    values: { types },
  });
  using watch = watching(project);
  await watch.verdict();
  const launcher = readTable().find(({ ppid }) => ppid === watch.pid()).pid;
  const residentKb = [];
  for (let save = 1; save <= 100; save++) {
    const mark = save % 3 ? `save${save}` : "right";
    if (save % 5 === 0) {
      // This one is overtaken, at a point of its round that moves.
      write(project.root, { "plugin/tui.js": tui(mark === "right" ? "stale" : "right") });
      await Bun.sleep(save * 4);
    }
    const verdict = await watch.save({ "plugin/tui.js": tui(mark) });
    expect(verdict).toMatch(mark === "right" ? /run passed/ : new RegExp(`${mark}\\b.*run failed`, "s"));
    residentKb.push(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${launcher}/status`, "utf8"))[1]));
  }
  const least = (from) => Math.min(...residentKb.slice(from, from + 20));
  console.log(`Resident: ${least(20)} kB at saves 21 to 40, and ${least(80)} kB at the last 20.`);
  expect(least(80) / least(20)).toBeLessThan(1.15);
  (await watch.end()).exits(130);
});
