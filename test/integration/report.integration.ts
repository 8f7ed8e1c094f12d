import { beforeAll, expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openReport } from "../support/browser.ts";
import { cleanUpAfterAll, FIXTURES, Project, shoutSource } from "../support/project.ts";

cleanUpAfterAll();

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

test("the report opens at the failure, and choosing a step shows its screen", async () => {
  await using report = await openReport(failing.path("report.html"));
  const { page } = report;
  expect(await page.locator("tbody th").allTextContents()).toEqual(["wrong", "hostile", "fine"]);
  await report.screen("ABC <B>  D");
  expect(await page.locator(".diff").textContent()).toContain("+ ABC·<B>··D");
  await page.locator(".timeline button", { hasText: "typed" }).click();
  await report.screen("<B>", false);
  await report.screen("ABC");
  await page.keyboard.press("ArrowDown");
  await report.screen("ABC <B>  D");
  await page.getByRole("searchbox").fill("host");
  expect(await page.locator("tbody tr:visible").count()).toBe(1);
  await page.getByRole("button", { name: "hostile on v1" }).click();
  expect(await page.locator(".detail .message").textContent()).toContain(HOSTILE);
  expect(await page.locator("img").count()).toBe(0);
  expect(report.trouble).toEqual([]);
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
    "failure.termctrl",
    "failure.txt",
    "replay.cast",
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
