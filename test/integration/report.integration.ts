import { beforeAll, expect, test } from "bun:test";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { closeBrowsersAfterAll, openReport } from "../support/browser.ts";
import { cleanUpAfterAll, eventually, FIXTURES, Project, shoutSource, write } from "../support/project.ts";

cleanUpAfterAll();
closeBrowsersAfterAll();

const HOSTILE = "</script><img src=x onerror=alert(1)>]]> | `a` \u001b[2J\n::error::forged\n##[error]forged";
const noisy =
  'export default { async tui(api) { api.onText((text) => text.toUpperCase()); console.error("private plugin trouble"); } };';
let project;
let failing;

beforeAll(async () => {
  // Text, since the reports give the number of a failing line, and quote it with the hostile text in it.
  const scenarios = `scenario("fine", async (app) => {
      await app.type("abc");
      await expect(app.prompt, "typed").toHaveLines(["ABC"]);
    });
    scenario("wrong", async (app) => {
      await app.type("abc");
      await expect(app.prompt, "typed").toHaveLines(["ABC"]);
      await app.type(" <b>  d");
      await expect(app.prompt, "spaced").toHaveLines(["ABC <B> D", ""], { timeoutMs: 300 });
    });
    scenario("hostile", async () => {
      console.log(${JSON.stringify(HOSTILE)});
      throw new Error(${JSON.stringify(HOSTILE)});
    });`;
  project = new Project({ config: { plugin: { path: "plugin" } }, files: shoutSource({}, noisy), scenarios });
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_WORKSPACE: project.root,
    GITHUB_STEP_SUMMARY: join(project.base, "job.md"),
  };
  failing = (await project.run(["run"], { env })).exits(1);
});

test("the console explains a failure", () => {
  const parts = [
    "at test/e2e/main.e2e.ts:11",
    "- ABC·<B>·D",
    "- ⏎ (empty line)",
    "+ ABC·<B>··D",
    'Last inputs: type("abc")  type(" <b>  d")',
    "Host: alive",
    "┃  ABC <B>  D",
    "private trouble",
    "private plugin trouble",
    '.toHaveLines(["ABC <B>  D"])',
    "npx tuiproof run v1 --grep '^wrong$'",
    "1 passed, 2 failed",
  ];
  failing.exits(1, ...parts);
});

test("hostile text forges no annotation, and stays text in the console, the XML and the Markdown", () => {
  expect(failing.output).not.toMatch(/\x1b|##\[/);
  expect(failing.output.match(/^\s*::.*?::/gm)).toEqual([
    "::error file=test/e2e/main.e2e.ts,line=11,title=wrong on v1 1.99.0::",
    "::error file=test/e2e/main.e2e.ts,line=15,title=hostile on v1 1.99.0::",
  ]);
  const lint = Bun.spawnSync([
    "xmllint",
    "--schema",
    join(FIXTURES, "junit.xsd"),
    "--xpath",
    'string(//testcase[@name="hostile"]/failure)',
    failing.path("junit.xml"),
  ]);
  expect(lint.exitCode, `${lint.stderr}`).toBe(0);
  expect(`${lint.stdout}`).toContain(HOSTILE.replace("\u001b", "␛"));
  const markdown = readFileSync(join(project.base, "job.md"), "utf8");
  expect(markdown).toContain("| wrong | ❌ failed |");
  expect(markdown).not.toMatch(/<img|`|\x1b/);
});

test("the report opens at a failure, and hostile text stays text in it", async () => {
  await using report = await openReport(failing.path("report.html"));
  expect(await report.texts("tbody th")).toEqual(["hostile", "wrong", "fine"]);
  expect(await report.text(".detail .message")).toContain(HOSTILE.replace("\u001b", "␛"));
  await report.choose("wrong");
  await report.screen("ABC <B>  D");
  expect(await report.text(".diff")).toContain("+ ABC·<B>··D");
  expect(await report.texts("img, b")).toEqual([]);
});

test("show opens the latest report, and gives an old run today's page without changing it", async () => {
  const opened = join(project.base, "opened");
  write(project.base, { browser: `#!/bin/sh\nprintf %s "$1" >${opened}.new && mv ${opened}.new ${opened}\n` });
  const show = async (...args) => {
    rmSync(opened, { force: true });
    const env = { BROWSER: join(project.base, "browser"), TMPDIR: project.base };
    (await project.cli(["show", ...args], { env, cwd: join(project.root, "test"), graceMs: 5000 })).exits(0);
    await eventually("the browser", () => existsSync(opened));
    return Bun.fileURLToPath(readFileSync(opened, "utf8"));
  };
  expect(await show()).toBe(failing.path("report.html"));
  const old = join(FIXTURES, "released/runs/failed");
  const page = await show(old);
  expect(page).toStartWith(project.base);
  await using report = await openReport(page);
  await report.shows("h2", "whispers");
  (await project.cli(["show", "nowhere"])).exits(2, "is not a run directory");
  (await new Project().cli(["show"])).exits(2, "No run has been made here yet");
});

test("export leaves out work/, the logs and their lines, and follows no link", async () => {
  const source = join(project.base, "linked");
  cpSync(failing.out, source, { recursive: true });
  symlinkSync(join(source, "v1/wrong/plugin.log"), join(source, "v1/wrong/09-link.txt"));
  symlinkSync(join(source, "v1/wrong"), join(source, "v1/alias"));
  writeFileSync(join(source, "v1/wrong/notes.env"), "private");
  const exported = (await project.cli(["export", source, "--out", "OUT"])).exits(0);
  const files = readdirSync(exported.out, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(readdirSync(exported.path("v1")).sort()).toEqual(["fine", "hostile", "receipt.json", "wrong"]);
  expect(readdirSync(exported.path("v1/wrong")).sort()).toEqual([
    "01-typed.txt",
    "02-spaced.txt",
    "failure-status.json",
    "failure.json",
    "failure.svg",
    "failure.termctrl",
    "failure.txt",
    "replay.cast",
    "screens.jsonl",
  ]);
  expect(
    files.filter(
      (file) =>
        !/replay|termctrl|failure\.(txt|json)/.test(file) &&
        /private (plugin )?trouble/.test(readFileSync(file, "utf8")),
    ),
  ).toEqual([]);
  (await project.cli(["report", exported.out, "--out", "OUT"])).exits(1, "1 passed, 2 failed");
});

test("report merges shards, and is not green with one missing, cut off, unfinished or newer", async () => {
  const sharded = new Project({
    scenarios: ({ scenario, typesAbc }) => {
      for (const name of ["a", "b", "c"]) scenario(name, typesAbc);
      scenario.skip("later", typesAbc);
    },
  });
  const [first, second] = [
    (await sharded.run(["run", "--shard", "1/2", "--jobs", "2"])).exits(0),
    (await sharded.run(["run", "--shard", "2/2"])).exits(0),
  ];
  const report = (...runs) => sharded.cli(["report", ...runs.map(({ out }) => out), "--markdown"]);
  (await report(first, second)).exits(
    0,
    "| Scenario | v1 1.99.0 |\n",
    "| a | ✅ passed |",
    "| b | ✅ passed |",
    "| c | ✅ passed |",
  );
  (await sharded.run(["report", first.out, second.out])).exits(0, "3 passed, 0 failed, 1 skipped.");
  (await report(first)).exits(2, "Shard 2/2 of v1 is missing");
  const path = second.path("v1/receipt.json");
  const receipt = second.read("v1/receipt.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(receipt), scenarios: [] }));
  (await report(first, second)).exits(2, "b on v1 was planned and has no result");
  truncateSync(path, 100);
  (await report(first, second)).exits(2, "Cannot read");
  writeFileSync(path, receipt.replace('"receiptVersion": 2', '"receiptVersion": 3'));
  (await report(first, second)).exits(2, "newer than this tuiproof knows");
});
