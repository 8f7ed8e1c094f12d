import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { WatchedFiles } from "../../src/commands/watch/files.ts";
import { moduleOf, one, types } from "../support/code.ts";
import { cleanUpAfterAll, eventually, Project, shoutSource, temporary, write } from "../support/project.ts";
import { drive } from "../support/self.ts";
import { watching } from "../support/watching.ts";

cleanUpAfterAll();

const tui = (change) => `export default { async tui(api) { api.onText((text) => ${change}); } };`;
const [SHOUTS, WHISPERS] = [tui("text.toUpperCase()"), tui("text")];
const shouts = one(({ app, expect, types }) => types(app, expect, "abc", "ABC"));
const project = ({ plugin, files, ...setup } = {}) =>
  new Project({
    config: { plugin: { path: "plugin", ...plugin } },
    files: { ...shoutSource({}, SHOUTS), ...files },
    scenarios: shouts,
    values: { types },
    ...setup,
  });
const aheadMs = (watch, round) =>
  JSON.parse(readFileSync(join(watch.out, `round-${round}/v1/receipt.json`), "utf8")).scenarios[0].aheadMs;

test.concurrent("each save gets its own verdict, on a host that booted before it", async () => {
  const inner = project();
  using watch = watching(inner);
  expect(await watch.verdict()).toMatch(/run passed/);
  await eventually("a waiting host", () => existsSync(join(watch.out, "ahead-1/work/v1/one/home/starts")));
  const red = await watch.save({ "plugin/tui.js": WHISPERS });
  expect(red).toMatch(/^Round 2, plugin\/tui.js changed.*- .*ABC.*\+ .*abc.*run failed in [^\n]*\n$/s);
  expect(aheadMs(watch, 2)).toBeGreaterThan(0);

  write(inner.root, { "plugin/tui.js~": WHISPERS, "plugin/.tui.js.swp": "", "plugin/tui.js.tmp": SHOUTS });
  renameSync(join(inner.root, "plugin/tui.js.tmp"), join(inner.root, "plugin/tui.js"));
  expect(await watch.verdict()).toMatch(/^Round 3, plugin\/tui.js changed\n.*run passed/s);
  (await watch.end()).exits(130);
});

test.concurrent("a save that brings no event is found all the same", async () => {
  const root = write(join(temporary(), "project"), { "a.js": "0", "b.js": "0" });
  const saves = [];
  using _ = new WatchedFiles(join(root, "tuiproof.config.ts"), (paths) => saves.push(...paths));
  // The first may be found by the look that the watcher's start brings.
  for (const file of [join(root, "a.js"), join(root, "b.js")]) {
    // The system tells no watcher of a write to mapped memory.
    Bun.mmap(file).set(Buffer.from("1"));
    await eventually(`the save of ${file}`, () => saves.includes(file));
  }
  expect(saves).toHaveLength(2);
});

test.concurrent("a syntax error in the plugin, a scenario or the config is shown, and watching goes on", async () => {
  const inner = project();
  using watch = watching(inner);
  await watch.verdict();
  const causes = {
    "plugin/tui.js": /did not load/,
    "test/e2e/main.e2e.ts": /main\.e2e\.ts/,
    "tuiproof.config.ts": /tuiproof\.config\.ts/,
    "plugin/package.json": /package\.json/,
  };
  for (const [name, cause] of Object.entries(causes)) {
    const sound = readFileSync(join(inner.root, name), "utf8");
    const red = await watch.save({ [name]: `${sound}\n}{` });
    expect(red).toMatch(/run failed/);
    expect(red.replace(/^.*\n/, "")).toMatch(cause);
    expect(await watch.save({ [name]: sound })).toMatch(/run passed/);
  }
  (await watch.end("SIGTERM")).exits(143);
});

test.concurrent("a waiting host is replaced when its options change, in the config or in what that imports", async () => {
  const config = `import { suffix } from "./suffix.ts";
    export default { plugin: { path: "plugin", options: { suffix } }, hosts: { v1: "opencode@1.99.0" } };`;
  const files = { ...shoutSource(), "tuiproof.config.ts": config, "suffix.ts": 'export const suffix = "";' };
  using watch = watching(project({ files }));
  expect(await watch.verdict()).toMatch(/run passed/);
  expect(await watch.save({ "suffix.ts": 'export const suffix = ".";' })).toMatch(/A\.B\.C\..*run failed/s);
  const own = one(({ app, expect, types }) => types(app, expect, "abc", "A-B-C-"), { pluginOptions: { suffix: "-" } });
  expect(await watch.save({ "test/e2e/main.e2e.ts": moduleOf(own, { types }) })).toMatch(/run passed/);
  (await watch.end()).exits(130);
});

test.concurrent("what the build writes is no save, and a failed build is shown", async () => {
  const build =
    "grep -q export source.js || { echo no export here; exit 3; }; sed -i 's/ *$//' source.js; cp source.js tui.js; date +%N > stamp";
  using watch = watching(project({ plugin: { build }, files: { "plugin/source.js": SHOUTS } }));
  expect(await watch.verdict()).toMatch(/run passed/);
  expect(await watch.save({ "plugin/source.js": "" })).toMatch(/no export here.*run failed/s);
  expect(await watch.save({ "plugin/source.js": WHISPERS })).toMatch(/abc.*run failed/s);
  expect(await watch.save({ "plugin/source.js": SHOUTS })).toMatch(/run passed/);
  const { output } = await watch.end();
  expect(output.match(/^Round .*/gm)).toEqual([
    "Round 1",
    ...[2, 3, 4].map((round) => `Round ${round}, plugin/source.js changed`),
  ]);
});

test.concurrent("a save of what a scenario imports from outside the project is a save", async () => {
  const scenarios = `import { wanted } from "../../../shared.ts";
    scenario("one", async (app) => {
      await app.type("abc");
      await expect(app.prompt).toHaveLines([wanted], { timeoutMs: 300 });
    });`;
  using watch = watching(project({ scenarios, files: { "../shared.ts": 'export const wanted = "ABC";' } }));
  expect(await watch.verdict()).toMatch(/run passed/);
  await eventually("a waiting host", () => existsSync(join(watch.out, "ahead-1/work/v1/one/home/starts")));
  expect(await watch.save({ "../shared.ts": 'export const wanted = "other";' })).toMatch(/run failed/);
  await watch.end();
});

test.concurrent("what a scenario file reads as it is imported is followed", async () => {
  const scenarios = `const wanted = fs.readFileSync("../wanted.txt", "utf8");
    scenario("one", async (app) => {
      await app.type("abc");
      await expect(app.prompt).toHaveLines([wanted], { timeoutMs: 300 });
    });`;
  using watch = watching(project({ scenarios, files: { "../wanted.txt": "ABC" } }));
  expect(await watch.verdict()).toMatch(/run passed/);
  expect(await watch.save({ "../wanted.txt": "other" })).toMatch(/run failed/);
  await watch.end();
});

test.concurrent("what the config reads or imports from anywhere is followed, through a broken import", async () => {
  const config = `import { readFileSync } from "node:fs"; import { first } from "../first.ts";
    const suffix = first + readFileSync("../second.txt", "utf8") + (await Bun.file("../third.txt").text());
    export default { plugin: { path: "plugin", options: { suffix } }, hosts: { v1: "opencode@1.99.0" } };`;
  const outside = { "../first.ts": "export const = ;", "../second.txt": "", "../third.txt": "" };
  using watch = watching(project({ files: { ...shoutSource(), ...outside, "tuiproof.config.ts": config } }));
  expect(await watch.verdict()).toMatch(/cannot be loaded.*first\.ts.*run failed/s);
  expect(await watch.save({ "../first.ts": 'export const first = "";' })).toMatch(/run passed/);
  expect(await watch.save({ "../second.txt": "2" })).toMatch(/A2B2C2.*run failed/s);
  expect(await watch.save({ "../third.txt": "3" })).toMatch(/A23B23C23.*run failed/s);
  await watch.end();
});

test.concurrent("a file that a scenario writes starts only a few more rounds", async () => {
  const scenarios = one(async ({ app, fs, typesAbc }) => {
    fs.appendFileSync("written.txt", "more");
    await typesAbc(app);
  });
  using watch = watching(project({ scenarios }));
  await eventually("the note", () => /Each round changes written.txt/.test(watch.output()));
  await eventually("a waiting host", () => readdirSync(watch.out).some((name) => name.startsWith("ahead")));
  const { output } = await watch.end();
  expect(output.match(/^run passed/gm)).toHaveLength(3);
});

test.concurrent.each([1, 2])("after any edits, the last round has read the last of each (seed %d)", async (seed) => {
  const FILES = {
    "config.txt": (text) => text,
    "helper.ts": (text) => `export default "${text}";`,
    "source.txt": (text) => text,
    "data.md": (text) => text,
    "test/e2e/part.ts": (text) => `export default "${text}";`,
  };
  const config = `import helper from "./helper.ts";
    const env = { READ: helper + (await Bun.file("config.txt").text()) };
    const build = "cat ../source.txt >built.txt; sleep 0.2";
    export default { plugin: { path: "plugin", pack: "git", name: "shout", build }, hosts: { v1: "opencode@1.99.0" }, env };`;
  const scenarios = `import part from "./part.ts";
    scenario("one", async (app) => {
      const { READ } = JSON.parse(fs.readFileSync(app.home + "/seen.json", "utf8")).env;
      const [built] = fs.globSync(app.home + "/.cache/**/built.txt");
      console.log("read", READ + fs.readFileSync(built) + fs.readFileSync("data.md") + part);
      await app.type("abc");
      await expect(app.prompt).toHaveLines(["ABC"]);
    });`;
  const state = Object.fromEntries(Object.keys(FILES).map((name) => [name, "a"]));
  const filesOf = (names) => Object.fromEntries(names.map((name) => [name, FILES[name](state[name])]));
  const inner = project({ scenarios, files: { ...filesOf(Object.keys(FILES)), "tuiproof.config.ts": config } });
  using watch = watching(inner);
  const edit = fc.tuple(fc.constantFrom(...Object.keys(FILES)), fc.constantFrom("a", "b", '"'), fc.nat(1500));
  for (const edits of fc.sample(fc.array(edit, { minLength: 5, maxLength: 5 }), { seed, numRuns: 3, unbiased: true })) {
    // The last of them mends each syntax error, and differs from all before it.
    const mending = Object.keys(FILES)
      .map((name) => [name, "c", 100])
      .filter(([name]) => name.endsWith(".ts"));
    for (const [name, text, pauseMs] of [...edits, ...mending, [edits[0][0], `${watch.rounds().length}`, 0]]) {
      state[name] = text;
      write(inner.root, filesOf([name]));
      await Bun.sleep(pauseMs);
    }
    const wanted = ["helper.ts", "config.txt", "source.txt", "data.md", "test/e2e/part.ts"].map((name) => state[name]);
    const isCurrent = () => new RegExp(`> read ${wanted.join("")}\\n.*run passed`, "s").test(watch.rounds().at(-1));
    await eventually("the last edits", isCurrent).catch(() => expect(watch.output()).toBe(`${wanted}`));
  }
  await watch.end();
});

test.concurrent("a waiting checkpoint shows its diff, and a save then cancels the round", async () => {
  const scenarios = one(async ({ app, expect }) => {
    await app.type("abc");
    await expect(app.prompt, "typed").toHaveLines(["ABC"], { timeoutMs: 35_000 });
  });
  using watch = watching(project({ scenarios, files: { "plugin/tui.js": WHISPERS } }));
  await eventually("the diff", () => /typed.*ABC.*abc/s.test(watch.output()));
  expect(await watch.save({ "plugin/tui.js": SHOUTS })).toMatch(/^Round 2.*run passed/s);
  expect(watch.rounds()[0]).toMatch(/Cancelled/);
  expect(watch.output()).not.toMatch(/run failed|✗/);
  (await watch.end()).exits(130);
});

test.concurrent("what failed last is run first", async () => {
  const scenarios = ({ scenario, expect, types }) => {
    scenario("first", (app) => types(app, expect, "1", "1"));
    scenario("second", (app) => types(app, expect, "abc", "ABC"));
  };
  using watch = watching(project({ scenarios, files: { "plugin/tui.js": WHISPERS } }));
  expect(await watch.verdict()).toMatch(/✓ v1 first.*✗ v1 second/s);
  expect(await watch.save({ "plugin/tui.js": SHOUTS })).toMatch(/✓ v1 second.*✓ v1 first/s);
  await watch.end();
});

test.concurrent("SIGKILL leaves no waiting host", async () => {
  using watch = watching(project(), [], { graceMs: 10_000 });
  await watch.verdict();
  await eventually("a waiting host", () => existsSync(join(watch.out, "ahead-1/work/v1/one/home/starts")));
  expect((await watch.end("SIGKILL")).signal).toBe("SIGKILL");
});

test.concurrent("the keys rerun, filter, update snapshots and quit, and the terminal is restored", () => {
  const inner = project({
    scenarios: ({ scenario, expect, types }) => {
      scenario("capitals", (app) => types(app, expect, "abc", "ABC"));
      scenario("picture", (app) => expect(app.prompt, "empty").toMatchSnapshot({ timeoutMs: 0 }));
    },
  });
  const scenarios = one(async ({ app, expect }) => {
    const round = (head, totals) => new RegExp(`Round ${head}\\n[^]*run \\w+ in .*${totals}.*\\n+Waiting for a save`);
    await expect(app.screen).toContainText(/1 passed, 1 failed.*\n+Waiting for a save, with 2 hosts booted/);
    await app.keys("f");
    await expect(app.screen).toContainText(round("2, the failures", "0 passed, 1 failed"));
    await app.keys("u");
    await expect(app.screen).toContainText(round("3, updating snapshots", "2 passed, 0 failed"));
    await app.keys("/capx<BS><CR>");
    await expect(app.screen).toContainText(round("4, names that match cap", "1 passed, 0 failed"));
    await app.keys("a");
    await expect(app.screen).toContainText(round("5", "2 passed, 0 failed"));
    await app.keys("f");
    await expect(app.screen).toContainText("Nothing has failed.");
    await app.keys("/none<CR>");
    await expect(app.screen).toContainText(round("6, names that match none", "0 passed"));
    await app.keys("/x");
    await expect(app.screen).toContainText("(empty for all): x");
    await app.keys("<BS><CR>");
    await expect(app.screen).toContainText("Round 7");
    await app.keys("q");
    expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
    await expect(app.terminal).toBeRestored();
  });
  return drive(inner, ["watch"], { ready: "Watching", scenarios, viewport: { cols: 120, rows: 90 } });
});

test.concurrent("Ctrl+C in mid-round is exit 130, with the terminal restored", () => {
  const inner = project({
    scenarios: one(({ app, expect }) => expect(app.prompt).toHaveLines(["x"], { timeoutMs: 35_000 })),
  });
  const scenarios = one(async ({ app, expect }) => {
    await expect(app.screen).toContainText(/- +.?x/);
    await app.keys("<C-c>");
    expect(await app.waitForExit()).toEqual({ code: 130, signal: null });
    await expect(app.terminal).toBeRestored();
  });
  return drive(inner, ["watch"], { ready: "Watching", scenarios });
});
