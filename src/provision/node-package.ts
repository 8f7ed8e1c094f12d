import { copyFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { Fault } from "../base/errors.ts";
import { readJson, sha256File, writeJson } from "../base/files.ts";
import { indent, lastLines } from "../base/text.ts";
import { run } from "../process/run.ts";
import { Scratch } from "../process/scratch.ts";
import { withNode } from "../sandbox/environment.ts";
import { installerSandbox } from "../sandbox/network.ts";
import type { ProvisionContext, Wanted } from "./context.ts";
import { nodeFor } from "./node-runtime.ts";
import type { Provisioned } from "./store.ts";

export interface NodePackage {
  package: string;
  integrity?: string;
  /** A `package-lock.json` for the whole tree. Without one, the tree is locked when it is first provisioned. */
  lockfile?: string;
}

type Engines = { engines?: { node?: string } };
type Lockfile = { packages: Record<string, { integrity?: string; inBundle?: boolean }> };

function checkLock(path: string, source: NodePackage): void {
  const { packages } = readJson(path) as Lockfile;
  const loose = Object.entries(packages).find(([place, entry]) => place && !entry.integrity && !entry.inBundle);
  if (loose) throw new Fault(`${loose[0]} has no digest, so the tree of ${source.package} cannot be verified.`);
  const actual = packages[`node_modules/${source.package}`]?.integrity;
  if (source.integrity && actual !== source.integrity) {
    throw new Fault(`${source.package} has the wrong digest.\n  expected ${source.integrity}\n  received ${actual}`);
  }
}

/** A host that is a Node package: `npm ci` verifies each archive against the lock, and runs no script. */
export async function provisionPackage(
  wanted: Wanted,
  source: NodePackage,
  context: ProvisionContext,
): Promise<Provisioned> {
  const { store } = context;
  const stored = store.stamp(wanted.key)?.source.integrity;
  const intact = (source.integrity ?? stored) === stored && store.intact(wanted.key);
  const label = `${source.package}@${wanted.version}`;
  if (intact) {
    const { engines } = readJson(store.file(wanted.key, `tree/node_modules/${source.package}/package.json`)) as Engines;
    return { ...intact, node: await nodeFor(label, engines?.node, context) };
  }
  const release = await context.registry.release(source.package, wanted.version);
  const node = await nodeFor(label, release.engines?.node, context);
  using scratch = new Scratch();
  const env = withNode((await installerSandbox(scratch.path, context.projectRoot)).env, node);
  const tool = async (cwd: string, ...command: string[]) => {
    const what = `${command.slice(0, 2).join(" ")} for ${wanted.key}`;
    const result = await run({ ...context, what, command, cwd, env });
    if (!result.ok) throw new Fault(`${what} failed:\n${indent(lastLines(result.output, 12))}`);
  };
  const provisioned = await store.add(wanted.key, async (draft) => {
    const tree = join(draft, "tree");
    const lock = join(tree, "package-lock.json");
    mkdirSync(tree);
    writeJson(join(tree, "package.json"), { name: "host", dependencies: { [source.package]: wanted.version } });
    context.progress(source.package, 0, 0);
    const earlier =
      source.lockfile ??
      (stored && stored === (source.integrity ?? stored) ? store.file(wanted.key, "tree/package-lock.json") : "");
    if (
      existsSync(earlier) &&
      (await Bun.file(earlier)
        .json()
        .catch(() => null))
    )
      copyFileSync(earlier, lock);
    else await tool(tree, "npm", "install", "--package-lock-only", "--ignore-scripts");
    const integrity = source.integrity ?? release.dist.integrity;
    checkLock(lock, { ...source, integrity });
    await tool(tree, "npm", "ci", "--ignore-scripts");
    const binary = realpathSync(join(tree, "node_modules/.bin", wanted.executable));
    await wanted.verify(binary, node);
    return {
      source: { package: source.package, integrity },
      executable: relative(realpathSync(tree), binary),
      sha256: await sha256File(binary),
    };
  });
  return { ...provisioned, node };
}
