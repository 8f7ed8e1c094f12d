// Which scenarios a command runs: FILE:LINE, --list, --last-failed, --bail and --shard.
import { expect, test } from "bun:test";
import { types } from "../support/code.ts";
import { cleanUpAfterAll, Project, VERSION, write } from "../support/project.ts";

cleanUpAfterAll();

const LINES = `import { describe, scenario } from "tuiproof";
const helper = (name: string) => {
  scenario(name, () => {});
};
describe("group", () => {
  scenario("first", async () => {
    const inside = "})";
  });

  scenario.each([
    ["a"],
    ["b"],
  ])("row %s", () => {});
});
helper("helped");
helper("too");
`;

const listed = ({ output }) => [...output.matchAll(/^\S+\.e2e\.ts:\d+ +(.*?) +v1$/gm)].map(([, name]) => name);

test.concurrent("FILE:LINE takes the innermost scenario or group around that line", async () => {
  const project = new Project({ files: { "test/e2e/lines.e2e.ts": LINES, "test/e2e/broken.e2e.ts": "(" } });
  const list = (...words) => project.cli(["run", "--list", ...words]);
  const at = async (line) => listed((await list(`test/e2e/lines.e2e.ts:${line}`)).exits(0));
  expect(await at(7)).toEqual(["group > first"]);
  expect(await at(9)).toEqual(["group > first", "group > row a", "group > row b"]);
  expect(await at("12:5")).toEqual(["group > row a", "group > row b"]);
  expect(await at(16)).toEqual(["too"]);
  (await list("test/e2e/lines.e2e.ts:1")).exits(2, "none is declared at", "at lines 3, 5, 6, 10, 15, 16");
  (await list("v1", "test/e2e/main.e2e.ts", "test/e2e/lines.e2e.ts")).exits(
    0,
    "lines.e2e.ts:15  helped",
    "6 scenarios",
  );
  (await list("test/e2e/gone.e2e.ts")).exits(2, "There is no file or folder test/e2e/gone.e2e.ts");
  (await list("tuiproof.config.ts")).exits(2, "is not among the config's");
  (await list("test")).exits(2, "broken.e2e.ts cannot be imported");
});

test.concurrent("an entry of scenarios that matches nothing is refused, though another matches", async () => {
  const project = new Project({ config: { scenarios: ["test/e2e", "test/e3e/*.ts"] } });
  (await project.run()).exits(2, "matches test/e3e/*.ts");
});

const three = (setup) =>
  new Project({
    scenarios: ({ scenario, expect, fs, types }) => {
      const withoutPlugin = { failsAt: "typed" };
      scenario("a", { withoutPlugin }, (app) => types(app, expect, "a", "A"));
      scenario("b", { withoutPlugin }, (app) => types(app, expect, "b", fs.existsSync("mended") ? "B" : "b"));
      scenario("c", { withoutPlugin }, (app) => types(app, expect, "c", "C"));
    },
    values: { types },
    ...setup,
  });
const statuses = (result, host) => result.receipt(host).scenarios.map(({ name, status }) => `${name} ${status}`);

test.concurrent("--last-failed remembers a failure until that scenario passes", async () => {
  const project = three();
  (await project.run(["run", "--last-failed"])).exits(2, "none of them failed");
  (await project.run(["run", "--grep", "a|b"])).exits(1);
  (await project.run(["run", "--grep", "c"])).exits(0);
  write(project.root, { mended: "" });
  expect(statuses((await project.run(["run", "--last-failed"])).exits(0))).toEqual(["b passed"]);
  (await project.run(["run", "--last-failed", "--list"])).exits(2, "none of them failed");
});

test.concurrent("--bail stops at the first failure, and that is still exit 1 in a report", async () => {
  const project = three({ config: { hosts: { v1: `opencode@${VERSION}`, v2: `opencode@${VERSION}` } } });
  const env = { TUIPROOF_V2_BIN: project.env.TUIPROOF_V1_BIN };
  const result = (await project.run(["run", "--bail"], { env })).exits(1, "1 passed, 1 failed, 4 not run");
  expect(statuses(result)).toEqual(["a passed", "b failed", "c not-run"]);
  expect(result.receipt("v2").status).toBe("not-run");
  expect(result.read("junit.xml")).toContain('failures="1" errors="0"');
  (await project.cli(["report", result.out, "--markdown"])).exits(1);
});

test.concurrent("under control, --bail stops at the first that does not fail", async () => {
  const result = (await three().run(["control", "--bail"])).exits(1);
  expect(result.verdicts).toEqual({ a: "fails-as-declared", b: "passes" });
});

test.concurrent("shards deal out groups and skips once each, and merge whole", async () => {
  const project = new Project({
    scenarios: ({ describe, scenario, typesAbc }) => {
      describe.each(["x / 1", "y"])("%s", () => scenario("runs", typesAbc));
      scenario.skip("off", typesAbc);
    },
  });
  const shards = [await project.run(["run", "--shard", "1/2"]), await project.run(["run", "--shard", "2/2"])];
  expect(shards.flatMap((shard) => statuses(shard.exits(0)))).toEqual([
    "x / 1 > runs passed",
    "off skipped",
    "y > runs passed",
  ]);
  (await project.cli(["report", ...shards.map(({ out }) => out), "--out", "OUT"])).exits(
    0,
    "2 passed, 0 failed, 1 skipped",
  );
});
