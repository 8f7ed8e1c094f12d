// What makes a run fast must change nothing of its result.
import { expect, test } from "bun:test";
import { cpSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { list } from "tar";
import { packFolder } from "../../src/plugin/pack.ts";
import { CLI, cleanUpAfterAll, Project, ROOT, run, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const manifest = (more) => JSON.stringify({ name: "demo", version: "1.0.0", ...more });
const JUNK = { ".npmrc": "", "a.orig": "", "package-lock.json": "{}", "node_modules/x/index.js": "", ".git/HEAD": "" };
const DEPENDENCY = { "node_modules/dep/package.json": manifest({ name: "dep" }), "node_modules/dep/a.js": "" };

function entriesOf(file) {
  const entries = [];
  list({ file, sync: true, onReadEntry: ({ path, mode }) => entries.push(`${path} ${mode & 0o111 ? "x" : ""}`) });
  return entries.map((entry) => entry.replace("/./", "/")).sort();
}

test.concurrent.each([
  ["no list of files", { ...JUNK, "package.json": manifest(), ".gitignore": "dist", "dist/a.js": "", "@a/b.js": "" }],
  [
    "files, a bin and a main",
    {
      "package.json": manifest({ files: ["lib", "!lib/*.map"], bin: "./cli.js", main: "main.js" }),
      ...{ "lib/a.js": "", "lib/a.map": "", "lib/.npmignore": "b.js", "lib/b.js": "", "cli.js": "", "main.js": "" },
      ...{ "README.md": "", LICENSE: "", "other.js": "" },
    },
  ],
  ["a folder of programs", { "package.json": manifest({ files: [], directories: { bin: "tools" } }), "tools/a": "" }],
  [
    "a bundled dependency",
    { ...DEPENDENCY, "package.json": manifest({ dependencies: { dep: "*" }, bundleDependencies: true }) },
  ],
  [
    "a workspace",
    {
      "../../package.json": manifest({ name: "root", workspaces: ["packages/*"] }),
      ...{ "../../.gitignore": "*.log", "package.json": manifest(), "a.log": "", "a.js": "" },
    },
  ],
])("the tarball of %s has the files of npm pack, also behind a link", async (_, files) => {
  const [source, out] = [write(join(temporary(), "packages/demo"), files), temporary()];
  await Bun.$`npm pack --ignore-scripts --pack-destination ${out}`.cwd(source).quiet();
  const context = { projectRoot: source, folder: temporary(), timeoutMs: 60_000, signal: new AbortController().signal };
  const linked = join(temporary(), "linked");
  symlinkSync(source, linked);
  for (const folder of [source, linked]) {
    const { tarball } = await packFolder(folder, "npm", context);
    expect(entriesOf(tarball)).toEqual(entriesOf(join(out, "demo-1.0.0.tgz")));
  }
});

test.concurrent("an edit of the source is run at once, though it keeps the file's size and times", async () => {
  const project = new Project();
  const copy = join(project.base, "tuiproof");
  for (const name of ["bin", "src", "vendor", "package.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(project.base, "node_modules"));
  const help = () => project.start([CLI[0], join(copy, "bin/tuiproof.js"), "--help"]).done;
  (await help()).exits(0, "End-to-end");
  expect(
    new Bun.Glob("node_modules/.cache/tuiproof/*/launcher.js").scanSync({ cwd: copy, dot: true }).next().value,
  ).toBeString();
  const main = join(copy, "src/cli/program.ts");
  const { atime, mtime } = statSync(main);
  writeFileSync(main, readFileSync(main, "utf8").replace("End-to-end", "END-TO-END"));
  utimesSync(main, atime, mtime);
  (await help()).exits(0, "END-TO-END");
});

test.concurrent("two modules that differ only in case stay two", async () => {
  const files = { "test/e2e/a.ts": 'export default "abc";', "test/e2e/b.ts": 'export default "ABC";' };
  const scenarios = `import typed from "./a.ts"; import shown from "./b.ts";
    scenario("one", async (app) => { await app.type(typed); await expect.poll(() => typed + shown).toBe("abcABC"); });`;
  (await run({ files, scenarios })).exits(0);
});

test.concurrent("by default there is a job for each core", async () => {
  const scenarios = ({ scenario, expect, fs, cores }) =>
    scenario.each([1, 2])("meets %d", async (_, number) => {
      fs.writeFileSync(`${number}.here`, "");
      await expect.poll(() => cores < 2 || fs.existsSync(`${3 - number}.here`), { timeoutMs: 30_000 }).toBe(true);
    });
  (await new Project({ scenarios, values: { cores: availableParallelism() } }).cli(["run", "--out", "OUT"])).exits(0);
});

test.concurrent("a host with no fence settles when it rests, and not while a child is at work or new", async () => {
  const sh = { command: ["bash", "--norc", "--noprofile"], ready: "rdy>", env: { PS1: "rdy> " } };
  const scenarios = ({ scenario, expect }) => {
    scenario("rests", async (app) => {
      await app.type("echo done-$((1))\n");
      await expect(app.screen).toContainText("done-1");
    });
    // The text is there for 120 ms, which is three times a rest.
    const children = { works: "timeout 0.12 sh -c 'while :; do :; done'", sleeps: "sleep 0.12" };
    scenario.each(Object.keys(children))("%s", async (app, child) => {
      await app.type(`clear; echo half-$((1)); ${children[child]}; printf '\\ec'\n`);
      await expect(app.screen, "half").toContainText("half-1", { timeoutMs: 1000 });
      await app.type("\n");
    });
  };
  const result = await run({ config: { plugin: false, hosts: { sh } }, scenarios });
  expect(result.exits(1).receipt("sh").scenarios).toMatchObject([
    { status: "passed", settle: "rest" },
    { status: "failed", checkpoints: [{ name: "half", status: "failed" }] },
    { status: "failed", checkpoints: [{ name: "half", status: "failed" }] },
  ]);
});
