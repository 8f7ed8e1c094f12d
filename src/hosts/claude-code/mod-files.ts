import { posix } from "node:path";
import { readContents, readerOf } from "./contents.ts";

const bare = (path: string) => path.replace(/(\/index)?\.[cm]?[jt]sx?$/, "");

/** The modules of a plugin's mod, and all of its own that they import. */
export function modFiles(folder: string, paths: string[]): string[] {
  const read = readerOf(folder);
  const files = new Set(readContents(paths, read).modules);
  for (const file of files) {
    for (const { path } of new Bun.Transpiler({ loader: "tsx" }).scanImports(read(file) ?? "")) {
      const wanted = path.startsWith(".") && bare(posix.join(file, "..", path));
      for (const other of paths) if (bare(other) === wanted) files.add(other);
    }
  }
  return [...files];
}
