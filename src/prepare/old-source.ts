import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Fault } from "../base/errors.ts";
import { ancestors, isInside } from "../base/files.ts";
import { indent, lastLines } from "../base/text.ts";
import { packerOf } from "../plugin/pack.ts";
import { BUN } from "../process/bun.ts";
import { run } from "../process/run.ts";
import { Scratch } from "../process/scratch.ts";
import { authorEnv } from "../sandbox/environment.ts";
import { installerSandbox } from "../sandbox/network.ts";
import type { Preparation } from "./preparation.ts";
import type { SourcePlugin } from "./working-copy.ts";

const INSTALLERS: Record<string, string[]> = {
  "package-lock.json": ["npm", "ci", "--include=dev"],
  "pnpm-lock.yaml": ["pnpm", "install", "--frozen-lockfile"],
  "bun.lock": [...BUN, "install", "--frozen-lockfile"],
};

async function tool(
  preparation: Preparation,
  what: string,
  words: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<string> {
  const result = await run({ ...preparation.packing, what, command: words, cwd, env });
  if (!result.ok) throw new Fault(`${what} failed.\n${indent(lastLines(result.output, 12))}`.trim());
  return result.stdout.trim();
}

/** Writes the repository as it was at `ref` under `into`, and gives the plugin's folder there. Git is only read. */
export async function extractRef(
  preparation: Preparation,
  plugin: SourcePlugin,
  ref: string,
  into: string,
): Promise<string> {
  const source = plugin.path;
  // An index of our own: `git archive` would leave out what is marked export-ignore.
  const env = { ...authorEnv(), GIT_INDEX_FILE: `${into}.index` };
  const git = (what: string, cwd: string, ...words: string[]) => tool(preparation, what, ["git", ...words], cwd, env);
  const top = await git(`Finding the git repository of ${source}`, source, "rev-parse", "--show-toplevel");
  const commit = await git(
    `Finding the commit "${ref}"`,
    top,
    "rev-parse",
    "--verify",
    "--end-of-options",
    `${ref}^{commit}`,
  );
  mkdirSync(into, { recursive: true });
  await git(
    `Reading ${ref}`,
    top,
    "-c",
    "core.sparseCheckout=false",
    "-c",
    "core.splitIndex=false",
    "read-tree",
    commit,
  );
  await git(`Writing out ${ref}`, top, "checkout-index", "--all", `--prefix=${into}/`);
  const folder = join(into, relative(top, source));
  const needed = packerOf(plugin, source) === "git" ? "" : "package.json";
  if (!existsSync(join(folder, needed))) throw new Fault(`${ref} has no ${join(relative(top, source), needed)}.`);
  return folder;
}

/** Those of the plugin's files that git does not track. */
export async function uncommitted(preparation: Preparation, source: string, paths: string[]) {
  const tops = [...new Set(paths.map((path) => path.split("/")[0] ?? path))];
  const others = async (...flags: string[]) => {
    if (!tops.length) return [];
    const words = [
      "git",
      "--literal-pathspecs",
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
      ...flags,
      "--",
      ...tops,
    ];
    const listed = new Set(
      (await tool(preparation, "Listing untracked files", words, source, authorEnv())).split("\0"),
    );
    return paths.filter((path) => listed.has(path));
  };
  return { ignored: await others("--ignored"), untracked: await others() };
}

/** Installs the old source's own dependencies: by the nearest lockfile, or else by its manifest. */
export async function installDependencies(preparation: Preparation, folder: string, repository: string): Promise<void> {
  const places = ancestors(folder).filter((above) => isInside(repository, above));
  const locks = places.flatMap((place) =>
    Object.entries(INSTALLERS).map(([name, words]) => ({ lock: join(place, name), words })),
  );
  const locked = locks.find(({ lock }) => existsSync(lock));
  using scratch = new Scratch();
  const { env } = await installerSandbox(scratch.path, preparation.provisioning.projectRoot);
  const install = (words: string[], cwd: string) =>
    tool(preparation, "Installing the old dependencies", [...words, "--ignore-scripts"], cwd, env);
  if (locked) await install(locked.words, dirname(locked.lock));
  // A lockfile further up covers this folder only if it is one of that package's workspaces.
  const covered =
    locked &&
    (dirname(locked.lock) === folder ||
      (await Bun.file(locked.lock).text()).includes(relative(dirname(locked.lock), folder)));
  if (!covered) await install(["npm", "install", "--include=dev"], folder);
}
