// What users stored with 0.1.0 opens whole. Its snapshots are read by the pad project, in released.integration.ts.
import { describe, expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUpAfterAll, FIXTURES, Project } from "../support/project.ts";
import { hostArchive, registry } from "../support/registry.ts";

cleanUpAfterAll();

const RELEASED = join(FIXTURES, "released");
const filesOf = (folder, pattern = "**") => [...new Bun.Glob(pattern).scanSync({ cwd: folder, dot: true })].sort();
const read = (...steps) => readFileSync(join(...steps), "utf8");

/** A project with copies of stored runs, so that no command can change a fixture. */
function withRuns(...names) {
  const project = new Project({ scenarios: () => {} });
  for (const name of names) cpSync(join(RELEASED, "runs", name), join(project.root, name), { recursive: true });
  return project;
}

/** Every text and number in a value, whatever its keys: a later format may move them. */
function leavesOf(value) {
  if (typeof value === "string" || typeof value === "number") return [value];
  return Object.values(value ?? {}).flatMap(leavesOf);
}

/** What a report holds for its page to show, with the replays unpacked. */
function contentOf(html) {
  const [, json] = /<script type="application\/json"[^>]*>(.*?)<\/script>/s.exec(html);
  const unpack = (text) => new TextDecoder().decode(Bun.gunzipSync(Buffer.from(text, "base64")));
  return leavesOf(JSON.parse(json)).map((leaf) => (`${leaf}`.startsWith("H4sI") ? unpack(leaf) : leaf));
}

/** What a stored run has to show: all of its receipts, its verdicts, its conclusion and its replays. */
function factsOf(folder) {
  const { conclusion, verdicts } = JSON.parse(read(folder, "summary.json"));
  const receipts = filesOf(folder, "**/receipt.json").map((file) => JSON.parse(read(folder, file)));
  return leavesOf([
    conclusion,
    verdicts.map(({ name, verdict }) => [name, verdict]),
    receipts.map(({ receiptVersion: _, ...facts }) => facts),
    filesOf(folder, "**/replay.cast").map((file) => read(folder, file)),
  ]);
}

/** The outcome of each test case of a JUnit file, by its name. */
const casesOf = (xml) =>
  Object.fromEntries(
    [...xml.matchAll(/<testcase name="([^"]+)"[^>]*>\s*(?:<(failure|error|skipped))?/g)].map(
      ([, name, outcome = "passed"]) => [name, outcome],
    ),
  );

describe("report", () => {
  test.concurrent.each([
    ["passed", 0, { shouts: "passed", digits: "passed", elsewhere: "skipped" }],
    ["failed", 1, { shouts: "passed", whispers: "failure" }],
    ["error", 2, { elsewhere: "error", completeness: "error" }],
    ["control compare mutate", 0, { control: "passed", compare: "passed", mutate: "passed" }],
    ["shard-1 shard-2", 0, { shouts: "passed", digits: "passed" }],
  ])("opens the stored runs: %s", async (words, code, cases) => {
    const names = words.split(" ");
    const project = withRuns(...names);
    const result = (await project.run(["report", ...names])).exits(code);
    expect(casesOf(result.read("junit.xml"))).toEqual(cases);
    const content = new Set(contentOf(result.read("report.html")));
    const facts = names.flatMap((name) => factsOf(join(RELEASED, "runs", name)));
    expect(facts.filter((fact) => !content.has(fact))).toEqual([]);
  });

  test.concurrent("misses the other shard of a stored pair, in Markdown", async () => {
    const result = await withRuns("shard-1").cli(["report", "shard-1", "--markdown"]);
    result.exits(2, "Shard 2/2 of v1 is missing", /\| digits \|.* passed \|/);
  });
});

test.concurrent.each(["failed", "passed", "compare"])(
  "export copies the stored run %s, less work/ and the host's log",
  async (name) => {
    const stored = join(RELEASED, "runs", name);
    const { out } = (await withRuns(name).run(["export", name])).exits(0);
    const safe = filesOf(stored).filter((file) => !/^work\/|host-error\.log$/.test(file));
    expect(filesOf(out)).toEqual(safe);
    for (const file of safe) expect(read(out, file), file).toBe(read(stored, file));
  },
);

describe("a stored lockfile", () => {
  const lock = read(RELEASED, "lock/tuiproof.lock.json");
  const packages = ["opencode-linux-x64-baseline", "opencode-linux-arm64"];
  const locked = (env) =>
    new Project({
      env,
      config: { hosts: { v1: "opencode@~1.99", newest: "opencode@latest" }, tools: ["stand-in"] },
      files: { "tuiproof.lock.json": lock },
      scenarios: ({ scenario, typesAbc }) => scenario("one", typesAbc),
    });

  test.concurrent("gives run and hosts list its version, though the registry has a newer one", async () => {
    using server = registry(
      packages.flatMap((name) => [
        { name, version: "1.99.1", bytes: readFileSync(join(RELEASED, "lock", `${name}.tar.gz`)) },
        { name, version: "1.99.2" },
      ]),
    );
    const project = locked(server.env);
    const result = (await project.run(["run", "v1"])).exits(0);
    expect(JSON.parse(result.read("v1/receipt.json")).host).toMatchObject({ version: "1.99.1", source: "provisioned" });
    (await project.cli(["hosts", "list"])).exits(
      0,
      /v1 +opencode@~1\.99 +1\.99\.1 +cached/,
      /newest +opencode@latest +1\.99\.1 +cached/,
    );
    expect(read(project.root, "tuiproof.lock.json")).toBe(lock);
  });

  test.concurrent("holds a download to its digest", async () => {
    using server = registry(packages.map((name) => ({ name, version: "1.99.1", bytes: hostArchive(name, "1.99.1") })));
    (await locked(server.env).cli(["hosts", "install", "v1"])).exits(2, "wrong digest");
  });
});
