import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.ts";

export const PAGES = Object.fromEntries(
  ["README.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)]
    .sort()
    .map((page) => [page, readFileSync(join(ROOT, page), "utf8")]),
);

/** Each block of code. What follows its language, such as `run=widget`, is its `mark` and `value`. */
export const BLOCKS = Object.entries(PAGES).flatMap(([page, text]) =>
  [...text.matchAll(/^```(\w+)(?: (\w+)(?:=(\S+))?)?\n(.*?)^```$/gms)].map(
    ({ 1: language, 2: mark, 3: value, 4: code, index }) => ({
      page,
      line: text.slice(0, index).split("\n").length,
      language,
      mark,
      value,
      code,
    }),
  ),
);
