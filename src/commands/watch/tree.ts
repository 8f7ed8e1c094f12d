// Finds changed files by looking, which needs no word from the system: editors that save by renaming, mounted folders and
// deep trees all defeat that word somewhere.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";

/** Never the author's: dependencies, version control, logs, and what editors write beside a file. */
const NEVER =
  /^(node_modules|\.git|\.jj|\.hg|\.idea|\.DS_Store|4913|\.#.*|#.*#|\.goutputstream-.*|sed\w{6})$|(~|\.sw[a-px]|\.tmp(\.[\w.]+)?|\.log|\.crswap|___jb_\w+___)$/;

export type Change = { path: string; isNew: boolean };

export class Tree {
  /** Files and folders. */
  roots: string[] = [];
  ignored: ReadonlySet<string> = new Set();
  #stamps = new Map<string, string>();

  #walk(path: string, stamps: Map<string, string>, above: number[]): void {
    try {
      const stat = statSync(path);
      if (!stat.isDirectory()) stamps.set(path, `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`);
      // A link may lead back up.
      else if (!above.includes(stat.ino)) {
        for (const child of readdirSync(path).map((name) => join(path, name)))
          if (!NEVER.test(basename(child)) && !this.ignored.has(child)) this.#walk(child, stamps, [...above, stat.ino]);
      }
    } catch {
      // It has gone since its folder was read, or cannot be read at all.
    }
  }

  /** What was written, made or removed since the previous look. */
  look(): Change[] {
    const [before, now] = [this.#stamps, new Map<string, string>()];
    for (const root of this.roots) this.#walk(root, now, []);
    this.#stamps = now;
    const paths = new Set([...before.keys(), ...now.keys()]);
    return [...paths]
      .filter((path) => before.get(path) !== now.get(path))
      .map((path) => ({ path, isNew: !before.has(path) }));
  }

  /** Looks at other files from now on. Of those that it did not look at before, and those that it drops, none has changed. */
  refocus(roots: string[], ignored: ReadonlySet<string>): Change[] {
    const changes = this.look();
    const known = this.#stamps;
    this.roots = roots;
    this.ignored = ignored;
    return [...changes, ...this.look().filter(({ path }) => known.has(path) && this.#stamps.has(path))];
  }
}
