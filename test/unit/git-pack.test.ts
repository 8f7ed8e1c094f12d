// A plugin with no package.json is packed as its users get it.
import { expect, test } from "bun:test";
import { linkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packByGit } from "../../src/plugin/git-pack.ts";
import { differences } from "../../src/plugin/installed.ts";
import { unpackPlugin } from "../../src/plugin/tarball.ts";
import { cleanUpAfterAll, commit, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const pack = (source, more) =>
  packByGit(
    { source, ...more },
    { folder: temporary(), timeoutMs: 20_000, signal: AbortSignal.timeout(60_000), identify: () => ({}) },
  );

test("it has what is tracked or not ignored, as it is in the working tree", async () => {
  const root = write(temporary(), {
    "my plugin/kept.log": "",
    "my plugin/gone": "",
    "my plugin/a": "old",
    shared: "s",
  });
  const source = join(root, "my plugin");
  commit(root, "first");
  write(root, { ".gitignore": "*.log\n" });
  write(source, {
    a: "new",
    "new.log": "",
    "@é\n": "",
    "bin/run": "#!/bin/sh\n",
    "inner/b": "",
    "inner/.gitignore": "c",
    "inner/c": "",
  });
  commit(join(source, "inner"), "a repository of its own");
  rmSync(join(source, "gone"));
  linkSync(join(source, "a"), join(source, "hard"));
  for (const [name, target] of Object.entries({
    linked: "../shared",
    outside: "/etc/passwd",
    dangling: "none",
    loop: ".",
  }))
    symlinkSync(target, join(source, name));

  const packed = await pack(source);
  expect(packed.manifest).toEqual({ name: "my-plugin", version: "unversioned" });
  expect(Object.keys(packed.files)).toEqual([
    "@é\n",
    "a",
    "bin/run",
    "hard",
    "inner/.gitignore",
    "inner/b",
    "kept.log",
    "linked",
  ]);
  const copy = join(temporary(), "copy");
  await unpackPlugin(packed, copy);
  expect([differences(packed, copy), await Bun.file(join(copy, "a")).text()]).toEqual([[], "new"]);
  expect(statSync(join(copy, "bin/run")).mode & 0o100).toBe(0o100);

  // A gate's copy is no repository, and yet leaves out the same.
  write(copy, { "new.log": "" });
  expect((await pack(copy, { listedIn: source })).tarballSha256).toBe(packed.tarballSha256);
});

test("outside a repository it is the folder, less tuiproof's own install", async () => {
  const source = write(temporary(), { ".gitignore": "a", a: "", "node_modules/tuiproof/package.json": "{}" });
  expect(Object.keys((await pack(source)).files)).toEqual([".gitignore", "a"]);
  await expect(pack(temporary())).rejects.toThrow("has no files");
});
