// Packages that only one command needs. They come into the cache on its first use, from a built-in lock.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Fault } from "../base/errors.ts";
import { readJson, sha256File, writeJson } from "../base/files.ts";
import { indent, lastLines } from "../base/text.ts";
import { run } from "../process/run.ts";
import { Scratch } from "../process/scratch.ts";
import { installerSandbox } from "../sandbox/network.ts";
import type { ProvisionContext } from "./context.ts";

type Lockfile = { name: string; packages: Record<string, unknown> };

/** Gives the folder that has them in its `node_modules`. */
export async function provisionTools(lockfile: string, context: ProvisionContext): Promise<string> {
  const { store } = context;
  const { name, packages } = readJson(lockfile) as Lockfile;
  const sha256 = await sha256File(lockfile);
  const key = `${name}@${sha256.slice(0, 12)}`;
  if (!store.intact(key)) {
    using scratch = new Scratch();
    const { env } = await installerSandbox(scratch.path, context.projectRoot);
    await store.add(key, async (draft) => {
      const cwd = join(draft, "tree");
      mkdirSync(cwd);
      writeJson(join(cwd, "package.json"), packages[""]);
      copyFileSync(lockfile, join(cwd, "package-lock.json"));
      context.progress(`the ${name}`, 0, 0);
      const what = `npm ci for the ${name}`;
      const { ok, output } = await run({ ...context, what, command: ["npm", "ci", "--ignore-scripts"], cwd, env });
      if (!ok) throw new Fault(`${what} failed:\n${indent(lastLines(output, 12))}`);
      return { source: { package: name }, executable: "package.json", sha256 };
    });
  }
  return store.file(key, "tree");
}
