// The process that makes a build: bundler.ts <folder>. It has no bytecode, which Bun reads only through its cache of code.
import { mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { dependencies } from "../../package.json";
import { readText, remove } from "../base/files.ts";
import { ENTRIES, SOURCE } from "./entries.ts";

/** A `watch` may still start workers from an earlier build. */
const KEPT_MS = 7 * 86_400_000;

/** These are bundled. Most processes never load the other dependencies, whose parsing would slow each start. */
const isAlwaysLoaded = (dependency: string, entry: string) =>
  /terminal-control$|^(commander|fastest-levenshtein|get-east-asian-width|ini|resolve\.exports)$/.test(dependency) ||
  (entry === "worker" && dependency.startsWith("@xterm/"));

/** Probes, locks, styles and the driver stay where they are. */
const keepingPlaces: Bun.BunPlugin = {
  name: "places",
  setup: (build) =>
    void build.onLoad({ filter: /\.ts$|terminal-control\/.*\.js$/ }, ({ path }) => ({
      loader: "ts",
      contents: readText(path)
        .replaceAll("import.meta.dir", () => JSON.stringify(dirname(path)))
        .replaceAll("import.meta.url", () => JSON.stringify(Bun.pathToFileURL(path))),
    })),
};

const folder = process.argv[2] ?? "";
const builds = dirname(folder);
const draft = `${folder}-${process.pid}`;
mkdirSync(draft, { recursive: true });
try {
  for (const [name, path] of Object.entries(ENTRIES)) {
    await Bun.build({
      entrypoints: [join(SOURCE, path)],
      outdir: draft,
      naming: `${name}.js`,
      target: "bun",
      // An `import` of a built-in module would fix its exports before a worker has replaced some.
      format: "cjs",
      minify: { whitespace: true, syntax: true },
      define: { BUNDLED_IN: JSON.stringify(folder) },
      external: ["tuiproof", ...Object.keys(dependencies).filter((one) => !isAlwaysLoaded(one, name))],
      plugins: [keepingPlaces],
    });
  }
  await Bun.build({
    entrypoints: [join(SOURCE, "report/page/main.ts")],
    outdir: draft,
    naming: "page.js",
    target: "browser",
    minify: true,
  });
  renameSync(draft, folder);
} finally {
  remove(draft);
}
for (const path of readdirSync(builds).map((name) => join(builds, name)))
  if (Date.now() - statSync(path).mtimeMs > KEPT_MS) remove(path);
