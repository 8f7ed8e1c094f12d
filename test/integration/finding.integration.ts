import { describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { sha256 } from "../../src/base/files.ts";
import { currentPlatform } from "../../src/provision/platform.ts";
import {
  cleanUpAfterAll,
  Project,
  run,
  scenario,
  shoutSource,
  standIn,
  TYPES_ABC,
  VERSION,
  write,
} from "../support/project.ts";
import { FIRST, hostArchive, integrity, registry, SECOND, tarball } from "../support/registry.ts";

cleanUpAfterAll();

const cached = (project, ...steps) => join(project.base, "home/.cache/tuiproof", ...steps);
const entry = (project, file) => cached(project, "hosts", `opencode@${VERSION}-${currentPlatform()}`, file);
const TWO_HOSTS = { hosts: { v1: `opencode@${VERSION}`, v2: `opencode@${VERSION}` } };

describe("the order", () => {
  test.concurrent("the override, then PATH at exactly the pin, then a download", async () => {
    using server = registry();
    const project = new Project({ env: { npm_config_registry: server.url } });
    const source = async (env) => (await project.run(["run"], { env })).exits(0).receipt().host;
    write(project.base, { "bin/opencode": standIn() });
    expect(await source({})).toMatchObject({ source: "override", version: VERSION, sha256: sha256(standIn()) });
    expect(await source(server.env)).toMatchObject({ source: "path", binary: join(project.base, "bin/opencode") });
    expect(server.requests).toEqual([]);
    write(project.base, { "bin/opencode": standIn(`${VERSION}1`) });
    expect(await source(server.env)).toMatchObject({ source: "provisioned", version: VERSION });
  });

  test.concurrent.each([
    ["empty", undefined, /TUIPROOF_V1_BIN is empty/],
    ["missing", null, /which does not exist/],
    ["not executable", "text", /not an executable file/],
    ["another version", standIn("1.19.6"), /TUIPROOF_V1_BIN is OpenCode 1.19.6, but the pin is 1.99.0/],
    ["a probe that hangs", "#!/bin/sh\nsleep 600 &\nwait\n", /--version did not end within 4000 ms/],
    ["a probe that floods", "#!/bin/sh\nexec yes\n", /--version wrote more than the limit of 64 KiB/],
  ])("an override that is %s fails that host alone, with no fallback", async (_, content, message) => {
    const project = new Project({
      config: { ...TWO_HOSTS, timeouts: { startupMs: 4000 } },
      scenarios: scenario("one", TYPES_ABC, "{ timeouts: { startupMs: 15000 } }"),
    });
    write(project.base, { "bin/opencode": standIn(), ...(content && { "bin/bad": content }) });
    const result = (
      await project.run(["run"], { env: { TUIPROOF_V1_BIN: content === undefined ? "" : "../bin/bad" } })
    ).exits(2, message);
    expect(result.receipt()).toMatchObject({
      status: "error",
      host: { version: null },
      scenarios: [{ status: "not-run" }],
    });
    expect(result.receipt("v2").status).toBe("passed");
  });

  test.concurrent("the override of a host that was not selected is not looked at", async () => {
    const result = (await run({ config: TWO_HOSTS, env: { TUIPROOF_V2_BIN: "/nowhere" } }, ["run", "v1"])).exits(0);
    expect(result.has("v2")).toBe(false);
  });
});

describe(".env", () => {
  const files = {
    ".env": '\ufeff# mine\r\nPLANTED=yes\r\nMY_NO_PLUGIN=1\r\nexport MY_V1_BIN = "tools é/$HOME host"\r\n',
    ".env.local": "PLANTED_LOCAL=yes\nMY_V1_BIN=/nowhere\n",
    "tools é/$HOME host": standIn(),
    "bunfig.toml": 'preload = ["./boom.ts"]\n[test]\npreload = ["./boom.ts"]\n',
    "boom.ts": 'throw new Error("a preload ran");',
  };
  const unplanted = "if (process.env.PLANTED || process.env.PLANTED_LOCAL) throw new Error('loaded');";
  const setup = {
    config: { envPrefix: "MY" },
    code: `setup: (() => { ${unplanted} return () => {}; })()`,
    files,
    scenarios: unplanted + scenario("one"),
  };

  test.concurrent("gives only the binary, from the project root, unexpanded", async () => {
    const project = new Project(setup);
    (await project.run()).exits(0);
    const result = (await project.run(["run"], { cwd: join(project.root, "test") })).exits(0);
    expect(result.receipt()).toMatchObject({
      host: { binary: join(project.root, "tools é/$HOME host") },
      plugin: { name: "shout" },
    });
  });

  test.concurrent("loses to the process environment, and is ignored in CI", async () => {
    (await run({ ...setup, env: { MY_V1_BIN: "/elsewhere" } })).exits(2, "MY_V1_BIN is /elsewhere");
    (await run({ ...setup, env: { CI: "1" } })).exits(2, "No source has");
  });
});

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

test.concurrent("a planted credential reaches no child and no server", async () => {
  const secret = "planted-credential";
  const project = new Project({
    config: { plugin: { path: "plugin", build: "env > ../../build.env" } },
    files: shoutSource(),
    scenarios: scenario("one", `fs.writeFileSync("../worker.env", JSON.stringify(process.env)); ${TYPES_ABC}`),
    env: {
      OPENAI_API_KEY: secret,
      NPM_TOKEN: secret,
      AWS_SECRET_ACCESS_KEY: secret,
      OPENCODE_CONFIG: "/mine",
      TUIPROOF_V1_BIN: undefined,
      npm_config_registry: undefined,
    },
  });
  const probing = standIn().replace("\n", `\n[ "$1" = --version ] && { env; pwd; } > ${project.base}/probe.env\n`);
  using server = registry([{ bytes: hostArchive(FIRST, VERSION, { "package/bin/opencode": probing }) }]);
  write(project.base, {
    "home/.npmrc": `registry=${server.url.replace("//", `//user:${secret}@`)}\n${server.url.slice(5)}/:_authToken=${secret}\n`,
  });
  const result = (await project.run(["run", "--keep"])).exits(0);
  const seen = JSON.parse(result.read("work/v1/one/home/seen.json"));
  const [build, worker, probe] = ["build", "worker", "probe"].map((name) =>
    readFileSync(join(project.base, `${name}.env`), "utf8"),
  );
  expect(
    [build, worker, probe, JSON.stringify(seen), JSON.stringify(server.requests), result.output].filter((text) =>
      text.includes(secret),
    ),
  ).toEqual([]);
  expect(server.requests.filter(({ request }) => /authorization/i.test(request))).toEqual([]);
  expect(probe).not.toContain(join(project.base, "home"));
  expect(probe).not.toContain(project.root);
  expect(seen.env).toMatchObject({
    HOME: result.path("work/v1/one/home"),
    npm_config_registry: server.url,
    OPENCODE_DISABLE_AUTOUPDATE: "1",
  });
  expect(seen.env).not.toContainKey("OPENCODE_CONFIG");
});
