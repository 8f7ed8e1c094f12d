// The manual's own blocks of code, on real hosts.
import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { one } from "../support/code.ts";
import { BLOCKS } from "../support/manual.ts";
import { BUN, cleanUpAfterAll, Project, ROOT, write } from "../support/project.ts";
import { drive } from "../support/self.ts";

cleanUpAfterAll();

const OLDER = "release-1.0.0";

/** A block may lack its import, or be only a body. */
function fileOf({ page, line, code }) {
  if (code.includes('from "tuiproof"')) return code;
  const options = code.includes("app.model") ? "{ model: true }" : "{}";
  const whole = code.includes("scenario(")
    ? code
    : `scenario("${page}:${line}", ${options}, async (app) => {\n${code}});`;
  return `import { expect, scenario } from "tuiproof";\n${whole}`;
}

function projectOn(example, files) {
  const folder = join(ROOT, "examples", example);
  const config = `import base from "${folder}/tuiproof.config.ts";
    const plugin = base.plugin !== false && { ...base.plugin, path: "${folder}/" + (base.plugin?.path ?? "") };
    export default { ...base, plugin, scenarios: "manual" };`;
  return new Project({ real: true, files: { ...files, "tuiproof.config.ts": config } });
}

const byExample = Map.groupBy(
  BLOCKS.filter(({ mark }) => mark === "run"),
  ({ value }) => value,
);

test.concurrent.each([...byExample])("the scenarios for %s pass, and their controls", async (example, blocks) => {
  const project = projectOn(
    example,
    Object.fromEntries(blocks.map((block, index) => [`manual/${index}.e2e.ts`, fileOf(block)])),
  );
  if (example === "upgrade")
    cpSync(join(ROOT, "examples/upgrade", OLDER), join(project.root, OLDER), { recursive: true });
  const host = example === "upgrade" ? "claude" : (/^(neovim|claude)/.exec(example)?.[0] ?? "v2");
  (await project.run(["run", host, "--update-snapshots"])).exits(0);
  if (blocks.some(({ code }) => code.includes("withoutPlugin")))
    (await project.run(["control", host, "--jobs", "2"])).exits(0);
});

test.concurrent("the script runs", async () => {
  const { value, code } = BLOCKS.find(({ mark }) => mark === "script");
  const project = projectOn(value, { "script.ts": code.replace('"tuiproof"', `"${ROOT}/src/index.ts"`) });
  (await project.start([...BUN, "script.ts"]).done).exits(0);
});

test.concurrent("the walkthrough goes as it says", async () => {
  const blocks = BLOCKS.filter(({ page }) => page === "docs/walkthrough.md");
  const block = (wanted, value) => blocks.find((one) => one.mark === wanted && one.value === value).code;
  const withoutTimes = (text) => text.replace(/\d+\.\d s/g, "");
  const shows = (result, name) => expect(withoutTimes(result.output)).toContain(withoutTimes(block("shown", name)));
  const project = new Project({ real: true });
  const FILE = "test/e2e/capitals.e2e.ts";
  project.root = write(join(project.base, "capitals"), {
    "package.json": block("file", "package.json"),
    "tui.js": block("file", "tui.js"),
  });

  shows((await project.run(["smoke"])).exits(0), "smoke");
  (await project.cli(["init"])).exits(0, "tuiproof-canary.yml");
  const scenarios = one(async ({ app, expect }) => {
    await app.keys("hello<C-y>");
    await expect(app.screen).toContainText("HELLO");
    await app.keys("<C-]><CR><C-\\>");
    expect((await app.waitForExit()).code).toBe(0);
    await expect(app.terminal).toBeRestored();
  });
  await drive(project, ["record", "v2", FILE], { ready: "Recording", scenarios, stepMs: 60_000 });
  expect(readFileSync(join(project.root, FILE), "utf8")).toBe(block("recorded"));

  write(project.root, { [FILE]: block("recorded").replace(/^}\);/m, (end) => block("added") + end) });
  shows((await project.run(["run", "v2", "--grep", "capitals"])).exits(1), "run");
  write(project.root, { "tui.js": block("file", "tui.js").replace(/.*setText.*\n/, (line) => line + block("fix")) });
  (await project.run(["run", "--strict"])).exits(0, "4 passed");
  (await project.run(["control", "--all"])).exits(0);
});
