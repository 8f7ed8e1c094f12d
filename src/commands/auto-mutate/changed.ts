// `--changed`: the mutants on the lines of this branch, and the changes of which no mutant can say anything.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { parsePatch } from "../../../vendor/diff.js";
import { Fault } from "../../base/errors.ts";
import { canonical, isInside } from "../../base/files.ts";
import { type GitContext, git, submodulesIn } from "../../plugin/git-files.ts";
import { gitStates } from "../../plugin/untracked.ts";
import { type InstrumentedPlugin, isOfPlugin, isSource } from "../../prepare/instrument/index.ts";
import type { SourcePlugin } from "../../prepare/working-copy.ts";
import { checkoutOf } from "../../sandbox/location.ts";
import type { Mutant } from "./mutants.ts";

const CODE = /\.([cm]?[jt]sx?|vue|svelte|lua|vim|py|rb|go|rs|(ba|z)?sh)$/;
/** A file there that is not packed is no source of one that is. */
const TOOLING = /^(\.[^/]+|scripts?|tools?|bench\w*|docs?|examples?|e2e)\//;
const DIFF = [
  "--no-prefix",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--text",
  "--ignore-cr-at-eol",
  "-M",
  "-U0",
];

/** A file, or a folder that is new as a whole. Without `lines`, each is new. */
type Change = { path: string; lines?: { from: number; to: number }[] };

/** Where the present branch left `ref`. */
export async function forkPoint(ref: string, folder: string, context: GitContext): Promise<string> {
  const words = ["merge-base", "--end-of-options", ref, "HEAD"];
  return (await git(`Finding where this branch left ${ref}`, folder, words, context)).trim();
}

/** Committed or not, and in submodules too. */
async function changesSince(commit: string, checkout: string, context: GitContext): Promise<Change[]> {
  const ask = (...words: string[]) => git("Reading the changes", checkout, words, context);
  const untracked = (await ask("ls-files", "-z", "--others", "--exclude-standard")).split("\0").filter(Boolean);
  const diff = await ask("-c", "core.quotePath=false", "diff", ...DIFF, "--ignore-submodules", commit, "--");
  const changes: Change[] = [
    ...untracked.map((path) => ({ path: join(checkout, path) })),
    ...parsePatch(diff).flatMap(({ newFileName, hunks }) => {
      const lines = hunks.map(({ newStart, newLines }) => ({ from: newStart, to: newStart + newLines }));
      return newFileName && lines.length ? { path: join(checkout, newFileName), lines } : [];
    }),
  ];
  for (const { path } of submodulesIn(await ask("ls-files", "-z", "--stage"))) {
    const folder = join(checkout, path);
    if (!existsSync(join(folder, ".git"))) continue;
    const then = /^160000 commit (\w+)/.exec(await ask("--literal-pathspecs", "ls-tree", commit, "--", path))?.[1];
    changes.push(...(then ? await changesSince(then, folder, context) : [{ path: folder }]));
  }
  return changes;
}

async function refuseUnseen({ files, folder }: InstrumentedPlugin, config: SourcePlugin, context: GitContext) {
  const paths = files.map(({ path }) => path).filter((path) => isSource(config, path));
  const states = await gitStates(folder, paths, context);
  const unseen = paths.find((path) => states.get(path) !== "tracked" && states.get(path) !== "untracked");
  if (unseen)
    throw new Fault(
      `git does not see the changes of ${unseen}, so --changed cannot choose its mutants. If it is built, set plugin.build. Or leave it out of plugin.sources.`,
    );
}

export interface Changed {
  mutants: Mutant[];
  /** Says which changed code could not be mutated, if any. */
  doubt: string | undefined;
}

/** Those that start on a line that is new or changed since a commit. */
export async function onChangedLines(
  mutants: Mutant[],
  commit: string,
  { root, config, instrumented }: { root: string; config: SourcePlugin; instrumented: InstrumentedPlugin },
  context: GitContext,
): Promise<Changed> {
  await refuseUnseen(instrumented, config, context);
  const changes = await changesSince(commit, checkoutOf(config.path), context);
  const isChanged = ({ about: { file, line } }: Mutant) => {
    const real = canonical(join(root, file));
    const own = changes.filter(({ path }) => isInside(path, real));
    return own.some(({ lines }) => lines?.some(({ from, to }) => line >= from && line < to) ?? true);
  };
  const realOf = (paths: string[]) => new Set(paths.map((path) => canonical(join(config.path, path))));
  const [parsed, packed] = [realOf(instrumented.parsed), realOf(Object.keys(instrumented.plugin.files))];
  const unmapped = changes
    .filter(({ path }) => existsSync(path) && !parsed.has(path) && (packed.has(path) || isInside(config.path, path)))
    .map(({ path }) => ({ path: relative(config.path, path), isPacked: packed.has(path) }))
    .filter(({ path, isPacked }) => CODE.test(path) && isOfPlugin(path) && (isPacked || !TOOLING.test(path)))
    .flatMap(({ path }) => (isSource(config, path) ? path : []));
  const doubt = `No mutant can be made of the change in ${unmapped.join(", ")}. If that is built into the plugin, set plugin.build. Or leave it out of plugin.sources.`;
  return { mutants: mutants.filter(isChanged), doubt: unmapped.length ? doubt : undefined };
}
