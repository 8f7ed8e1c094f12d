// Where a host's binary comes from.
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { sha256 } from "../../src/base/files.ts";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, Project, run, standIn, VERSION, write } from "../support/project.ts";
import { registry } from "../support/registry.ts";

cleanUpAfterAll();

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
      scenarios: one(({ app, typesAbc }) => typesAbc(app), { timeouts: { startupMs: 15_000 } }),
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
  const refusePlanted = () => {
    if (process.env.PLANTED || process.env.PLANTED_LOCAL) throw new Error("loaded");
  };
  const setup = {
    config: { envPrefix: "MY" },
    files,
    values: { refusePlanted },
    code: ({ refusePlanted }) => {
      refusePlanted();
      return { setup() {} };
    },
    scenarios: ({ scenario, typesAbc, refusePlanted }) => {
      refusePlanted();
      scenario("one", typesAbc);
    },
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
