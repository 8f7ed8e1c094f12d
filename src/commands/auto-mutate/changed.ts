import { join } from "node:path";
import { parsePatch } from "diff";
import { type GitContext, git } from "../../plugin/git-files.ts";
import type { Mutant } from "./mutants.ts";

/** Where the present branch left `ref`. */
export async function forkPoint(ref: string, folder: string, context: GitContext): Promise<string> {
  const words = ["merge-base", "--end-of-options", ref, "HEAD"];
  return (await git(`Finding where this branch left ${ref}`, folder, words, context)).trim();
}

/** Those that start on a line that is new or changed since a commit, be the change committed or not. */
export async function onChangedLines(
  mutants: Mutant[],
  commit: string,
  { root, folder }: { root: string; folder: string },
  context: GitContext,
): Promise<Mutant[]> {
  const ask = (...words: string[]) => git("Reading the changes", folder, words, context);
  const untracked = (await ask("ls-files", "-z", "--others", "--exclude-standard")).split("\0");
  const flags = ["--relative", "--no-prefix", "--no-color", "--no-ext-diff", "--ignore-cr-at-eol", "-M", "-U0"];
  const patches = parsePatch(await ask("-c", "core.quotePath=false", "diff", ...flags, commit, "--"));
  return mutants.filter(({ about: { file, line } }) => {
    const isIt = (path = "") => join(folder, path) === join(root, file);
    const hunks = patches.find(({ newFileName }) => isIt(newFileName))?.hunks ?? [];
    return (
      untracked.some(isIt) || hunks.some(({ newStart, newLines }) => line >= newStart && line < newStart + newLines)
    );
  });
}
