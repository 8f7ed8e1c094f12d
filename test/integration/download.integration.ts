// Downloads of hosts, their cache and their lockfile.
import { describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { sha256 } from "../../src/base/files.ts";
import { currentPlatform } from "../../src/provision/platform.ts";
import { cleanUpAfterAll, Project, run, standIn, VERSION, write } from "../support/project.ts";
import { FIRST, hostArchive, integrity, registry, SECOND, tarball } from "../support/registry.ts";

cleanUpAfterAll();

const cached = (project, ...steps) => join(project.base, "home/.cache/tuiproof", ...steps);
const entry = (project, file) => cached(project, "hosts", `opencode@${VERSION}-${currentPlatform()}`, file);

describe("a download", () => {
  const bad = (more) => ({ bytes: hostArchive(FIRST, VERSION, more) });
  test.concurrent.each([
    ["has a wrong digest", { integrity: integrity("other") }, /has the wrong digest/],
    ["is cut off", { serve: "cut" }, /was cut off/],
    ["stalls", { serve: "stall" }, /stalled/],
    ["is past the limit", { serve: "huge" }, /past the limit of 512 MiB on an archive/],
    ["has another manifest", { bytes: hostArchive(FIRST, "1.0.0") }, /has the manifest of .*@1.0.0/],
    ["reports another version", bad({ "package/bin/opencode": standIn("1.0.0") }), /reports version 1.0.0/],
    [
      "has two executables",
      bad({ "package/bin/other": standIn() }),
      /exactly one executable, but has package\/bin\/opencode and/,
    ],
    [
      "has a path that leaves its folder",
      bad({ "package/../../../escaped": "x" }),
      /entry "package\/..\/..\/..\/escaped" leaves its folder/,
    ],
    [
      "has a link that leaves its folder",
      bad({ "package/out": { target: "../../.." }, "package/out/escaped": "x" }),
      /link "package\/out" leaves its folder/,
    ],
    [
      "unpacks past the limit",
      { bytes: tarball({ "package/big": Object.assign(Buffer.from(""), { size: 3 * 2 ** 30 }) }) },
      /limit of 2048 MiB/,
    ],
  ])("that %s is an error, is not cached, and does not move on", async (_, release, message) => {
    using server = registry([release, { name: SECOND }]);
    const project = new Project({ env: server.env, config: { timeouts: { startupMs: 4000 } } });
    const result = (await project.run()).exits(2, message);
    expect(result.receipt()).toMatchObject({ status: "error", error: { message: expect.stringMatching(message) } });
    expect(server.requests.map(({ path }) => path)).toEqual([FIRST, "archive/0.tgz"]);
    expect(readdirSync(cached(project), { recursive: true })).toEqual(["hosts"]);
  });

  test.concurrent("moves on when not found, and runs no install script", async () => {
    const manifest = JSON.stringify({ name: SECOND, version: VERSION, scripts: { postinstall: "exit 1" } });
    using server = registry([
      { serve: "gone" },
      { name: SECOND, bytes: hostArchive(SECOND, VERSION, { "package/package.json": manifest }) },
    ]);
    (await run({ env: server.env })).exits(0, `Downloading ${SECOND}`);
  });

  test.concurrent("is cached, mended when damaged, and not cached under --no-cache", async () => {
    using server = registry();
    const project = new Project({ env: server.env });
    (await project.run(["run", "--no-cache"])).exits(0);
    expect(existsSync(cached(project))).toBe(false);
    (await project.cli(["hosts", "install"])).exits(0);
    expect(server.downloads()).toBe(2);
    const offline = { env: { npm_config_registry: "http://127.0.0.1:1" } };
    const binary = entry(project, "tree/package/bin/opencode");
    Bun.spawnSync(["chmod", "u+w", binary]);
    writeFileSync(binary, standIn().replace("exec", "exit"));
    expect((await project.run(["run"], offline)).exits(0).receipt().host.sha256).toBe(sha256(standIn()));
    for (const file of ["archive", "tree/package/package.json"]) appendFileSync(entry(project, file), "damage");
    (await project.run()).exits(0, "is damaged, and is downloaded again");
    expect(server.downloads()).toBe(3);
  });

  test.concurrent("four runs fill one empty cache at once", async () => {
    using server = registry();
    const env = { ...server.env, XDG_CACHE_HOME: new Project().base };
    for (const result of await Promise.all(
      [1, 2, 3, 4].map(() => run({ env, config: { timeouts: { stepMs: 10_000 } } })),
    ))
      result.exits(0);
    expect(readdirSync(join(env.XDG_CACHE_HOME, "tuiproof"))).toEqual(["hosts"]);
  });

  test.concurrent("of a url is a zip or a tar, checked by its sha256", async () => {
    const bytes = Buffer.from(zipSync({ opencode: Buffer.from(standIn()) }));
    using server = registry([{ bytes }]);
    const hosts = (digest) => ({
      v1: { spec: `opencode@${VERSION}`, url: `${server.url}/archive/0.zip`, sha256: digest },
    });
    (await run({ env: server.env, config: { hosts: hosts(sha256(bytes)) } })).exits(0);
    (await run({ env: server.env, config: { hosts: hosts(sha256("other")) } })).exits(2, "wrong digest");
  });

  test.concurrent("of a Node package says when it needs a newer Node", async () => {
    using server = registry([{ name: "@earendil-works/pi-coding-agent", version: "9.0.0", engines: { node: ">=99" } }]);
    (await run({ env: server.env, config: { hosts: { v1: "pi@9.0.0" } } })).exits(
      2,
      /needs Node >=99, but the Node on PATH is \d+/,
    );
  });
});

test.concurrent("a range runs only from the lock, which hosts update writes", async () => {
  using server = registry([{}, { version: "1.99.1" }, { version: "1.100.0" }]);
  const project = new Project({ env: server.env, config: { hosts: { v1: "opencode@~1.99" } } });
  const lockPath = join(project.root, "tuiproof.lock.json");
  (await project.run()).exits(2, "tuiproof.lock.json is missing. Run tuiproof hosts update");
  (await project.cli(["hosts", "update"])).exits(0, "v1: opencode@~1.99 is 1.99.1");
  const lock = readFileSync(lockPath, "utf8");
  expect(JSON.parse(lock).hosts.v1.platforms[currentPlatform()]).toEqual([
    { package: FIRST, integrity: server.releases[1].integrity },
  ]);
  writeFileSync(lockPath, `\ufeff${lock.replaceAll("\n", "\r\n")}`);
  expect((await project.run()).exits(0).receipt().host.version).toBe("1.99.1");
  writeFileSync(lockPath, lock.replace(server.releases[1].integrity, integrity("other")));
  (await project.cli(["hosts", "install"])).exits(2, "wrong digest");
  write(project.root, { "tuiproof.config.ts": 'export default { hosts: { v1: "opencode@latest" } };' });
  (await project.cli(["hosts", "list"])).exits(0, "is stale: it locks opencode@~1.99", /opencode@1.99.1-.* cached/);
  (await project.cli(["hosts", "update"])).exits(0, "is 1.100.0 (it was 1.99.1)");
  (await project.cli(["hosts", "prune"])).exits(0, "Removed opencode@1.99.1");
  expect(readdirSync(cached(project, "hosts"))).toEqual([]);
});
