// The config's `scenarios`: files, folders, globs and `!` exclusions.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Fault } from "../base/errors.ts";
import { isInside } from "../base/files.ts";

const IN_A_FOLDER = "**/*.e2e.{ts,tsx,mts,cts,js,jsx,mjs,cjs}";
const MAGIC = /[*?[\]{}]/;

/** A broken link, or one that leads back to itself, is nothing. */
function kindOf(path: string): "file" | "folder" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}

/** Follows links, but never into a folder that it is already in. Bun's own scan would go round for ever. */
function* walk(folder: string, depth: number, hidden: boolean, above: string[] = []): Generator<string> {
  const real = realpathSync(folder);
  if (!depth || above.includes(real)) return;
  for (const name of readdirSync(folder).sort()) {
    if (name === "node_modules" || name === ".git" || (name.startsWith(".") && !hidden)) continue;
    const path = join(folder, name);
    const kind = kindOf(path);
    if (kind === "file") yield path;
    else if (kind === "folder") yield* walk(path, depth - 1, hidden, [...above, real]);
  }
}

function filesUnder(folder: string, pattern: string): string[] {
  if (kindOf(folder) !== "folder") return [];
  const glob = new Bun.Glob(pattern);
  const depth = pattern.includes("**") ? Number.POSITIVE_INFINITY : pattern.split("/").length;
  const namesHidden = /(^|[/{,])\./.test(pattern);
  return [...walk(folder, depth, namesHidden)].filter((path) => glob.match(relative(folder, path))).sort();
}

function matches(root: string, entry: string): string[] {
  const literal = resolve(root, entry);
  if (kindOf(literal) === "file") return [literal];
  if (kindOf(literal) === "folder") return filesUnder(literal, IN_A_FOLDER);
  const steps = entry.split("/");
  const firstMagic = steps.findIndex((step) => MAGIC.test(step));
  if (firstMagic < 0) return [];
  const folder = resolve(root, steps.slice(0, firstMagic).join("/"));
  return filesUnder(folder, steps.slice(firstMagic).join("/"));
}

/** Each file once, with its links resolved, in the order of the entries. */
export function scenarioFiles(root: string, entries: string[]): string[] {
  const exclusions = entries.filter((entry) => entry.startsWith("!")).map((entry) => entry.slice(1));
  const excluded = new Set(exclusions.flatMap((entry) => matches(root, entry)).map((path) => realpathSync(path)));
  const isExcluded = (path: string) =>
    excluded.has(realpathSync(path)) || exclusions.some((entry) => isInside(resolve(root, entry), path));
  const found = entries
    .filter((entry) => !entry.startsWith("!"))
    .flatMap((entry) => {
      const paths = matches(root, entry);
      if (!paths.length) throw new Fault(`No scenario is selected by "${entry}": no file in ${root} matches ${entry}.`);
      return paths;
    });
  const files = found.filter((path) => !isExcluded(path)).map((path) => realpathSync(path));
  if (!files.length) throw new Fault(`No scenario is selected: ${entries.join(", ")} leaves no file.`);
  return [...new Set(files)];
}
