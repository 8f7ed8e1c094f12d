import { afterEach, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { readJson, sha256, writeJson } from "../../src/base/files.ts";
import { differences } from "../../src/plugin/installed.ts";
import { authorEnv, toolSandbox } from "../../src/sandbox/environment.ts";
import { replaceOldRuns } from "../../src/sandbox/old-runs.ts";
import { findProgram } from "../../src/sandbox/programs.ts";
import { cleanUpAfterAll, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const original = { ...process.env };
afterEach(() => {
  for (const name of Object.keys(process.env)) if (!(name in original)) delete process.env[name];
  Object.assign(process.env, original);
});

test("a bin whose first line npm rewrote is the packed one, and no other change is", () => {
  const packed = "#!/usr/bin/env node\r\nrun();\r\n";
  const changed = (text) =>
    differences({ files: { "cli.js": sha256(packed) } }, write(temporary(), { "cli.js": text }));
  expect([changed(packed.replace("\r", "")), changed(packed.replaceAll("\r", ""))]).toEqual([
    [],
    ["cli.js has other content"],
  ]);
});

test("git gets its numbered settings whole, less the credentials", () => {
  const settings = [
    ["http.https://example.test/.extraheader", "Authorization: x"],
    ["safe.directory", "*"],
    ["url.https://me:word@example.test/.insteadOf", "x"],
  ];
  Object.assign(process.env, { GIT_CONFIG_COUNT: "3", GIT_AUTHOR_NAME: "test" });
  for (const [number, [key, value]] of settings.entries())
    Object.assign(process.env, { [`GIT_CONFIG_KEY_${number}`]: key, [`GIT_CONFIG_VALUE_${number}`]: value });
  const env = { ...authorEnv(), GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_SYSTEM: "/dev/null" };
  expect(`${Bun.spawnSync(["git", "config", "--list"], { env, cwd: temporary() }).stdout}`).toBe("safe.directory=*\n");
  expect(env.GIT_AUTHOR_NAME).toBe("test");
});

test("a shim gives the program that it runs under the author's HOME", () => {
  const shim = (name) => `#!/bin/sh\nexec "$(cat "$HOME/chosen")/${name}" "$@"\n`;
  const root = write(temporary(), {
    ".asdf/shims/node": shim("node"),
    ".asdf/shims/npm": shim("npm"),
    ".asdf/shims/tool": shim("tool"),
    "bin/asdf": '#!/bin/sh\necho "$(cat "$HOME/chosen")/$2"\n',
    "v22/node": '#!/bin/sh\necho "$0"\n',
    "v22/npm": "#!/bin/sh\n",
    "v22/tool": "#!/bin/sh\n",
  });
  write(root, { chosen: join(root, "v22") });
  Object.assign(process.env, { HOME: root, PATH: `${root}/.asdf/shims:${root}/bin:/usr/bin:/bin` });
  const names = ["node", "npm", "tool"];
  expect(names.map((name) => findProgram(name, root))).toEqual(names.map((name) => join(root, "v22", name)));
  expect(toolSandbox(temporary(), root).env.PATH).toStartWith(`${root}/v22:`);
});

test("a project keeps its latest temporary runs, and nothing else is touched", () => {
  const base = temporary();
  const made = (name, project, change = { start: "long ago" }) => {
    const folder = join(base, `tuiproof-${name}`);
    mkdirSync(folder);
    replaceOldRuns(folder, project);
    const mark = join(folder, ".temporary");
    writeJson(mark, { ...readJson(mark), madeAt: readdirSync(base).length, ...change });
    return folder;
  };
  const kept = [
    made("live", "p", { madeAt: 0 }),
    made("other", "q"),
    join(base, "tuiproof-moved"),
    join(base, "tuiproof-out"),
  ];
  renameSync(made("was", "p"), kept[2]);
  mkdirSync(kept[3]);
  const runs = ["1", "2", "3", "4", "5", "6", "7"].map((name) => made(name, "p"));
  expect([...kept, ...runs].filter((folder) => !existsSync(folder))).toEqual(runs.slice(0, 2));
});
