import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Babel from "@babel/core";
import type { Counter, Mutation } from "./protocol.ts";

/** Gives a file's text with calls of the helpers in it, and the places that they count. */
export type Rewrite = (path: string, text: string) => Promise<{ code: string; places: (Counter | Mutation)[] }>;

/** Babel, and the other libraries in the folder of tools. */
export class Rewriter {
  readonly require: NodeJS.Require;
  readonly babel: typeof Babel;

  constructor(tools: string) {
    this.require = createRequire(join(tools, "package.json"));
    this.babel = this.require("@babel/core");
  }

  import = (name: string) => import(pathToFileURL(this.require.resolve(name)).href);

  /** It compiles nothing, and keeps each statement on its line, so that a stack still leads to the author's own. */
  transform(path: string, text: string, visit: (program: Babel.NodePath<Babel.types.Program>) => void): string {
    const isTypeScript = /\.[cm]?tsx?$/.test(path);
    const plugins: NonNullable<Babel.ParserOptions["plugins"]> = ["decorators-legacy", "explicitResourceManagement"];
    if (isTypeScript) plugins.push("typescript");
    if (!isTypeScript || path.endsWith("x")) plugins.push("jsx");
    const Program = (program: Babel.NodePath<Babel.types.Program>) => {
      visit(program);
      // A build may check types, which the helpers lack.
      program.addComment("leading", " @ts-nocheck", true);
    };
    const result = this.babel.transformSync(text, {
      filename: path,
      configFile: false,
      babelrc: false,
      browserslistConfigFile: false,
      highlightCode: false,
      sourceType: "unambiguous",
      retainLines: true,
      compact: false,
      parserOpts: { plugins, allowReturnOutsideFunction: true },
      plugins: [{ visitor: { Program } }],
    });
    return result?.code ?? "";
  }
}
