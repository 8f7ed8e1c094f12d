// Writes vendor/: the few files that we use of packages too heavy to depend on, and their notices.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, readText, writeAtomic } from "../src/base/files.ts";
import { ROOT } from "./cli.ts";

type Manifest = { version: string; license: string; author?: string; repository?: string | { url: string } };

const inPackage = (...steps: string[]) => join(ROOT, "node_modules", ...steps);

/** zod's other languages are more than half of it. */
const englishOnly: Bun.BunPlugin = {
  name: "english",
  setup: (build) =>
    void build.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

async function bundle(name: string): Promise<string> {
  const entrypoints = [Bun.resolveSync(name, ROOT)];
  const { outputs } = await Bun.build({ entrypoints, target: "bun", minify: true, plugins: [englishOnly] });
  return (await outputs[0]?.text()) ?? "";
}

/** The packages whose code is in each file. The player is built with the last of its own inside. */
const EMBEDDED = {
  "diff.js": ["diff"],
  "opencode-client.js": ["@opencode/client"],
  "tar.js": ["tar", "@isaacs/fs-minipass", "chownr", "minipass", "minizlib", "yallist"],
  "zod.js": ["zod"],
  "asciinema-player.js, asciinema-player.css, and every report.html": ["asciinema-player", "solid-js"],
};

function noticeOf(name: string): string {
  const { version, license, repository } = readJson(inPackage(name, "package.json")) as Manifest;
  const file = readdirSync(inPackage(name)).find((path) => /^licen[cs]e/i.test(path));
  // A package that ships no licence has a copy of its repository's beside this script.
  const text = readText(
    file ? inPackage(name, file) : join(import.meta.dir, "licences", `${name.replace("/", "-")}.txt`),
  );
  const source = typeof repository === "object" ? repository.url : repository;
  return `${name} ${version} (${license}), ${source}\n\n${text.trim()}`;
}

export async function vendored(): Promise<Record<string, string>> {
  const notices = Object.entries(EMBEDDED).flatMap(([files, names]) =>
    names.map((name) => `In ${files}:\n${noticeOf(name)}`),
  );
  return {
    "diff.js": await bundle("diff"),
    "opencode-client.js": await bundle("@opencode/client"),
    "tar.js": await bundle("tar"),
    "zod.js": await bundle("zod"),
    "asciinema-player.js": readText(inPackage("asciinema-player/dist/bundle/asciinema-player.min.js")),
    "asciinema-player.css": readText(inPackage("asciinema-player/dist/bundle/asciinema-player.css")),
    "NOTICES.txt": `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`,
  };
}

if (import.meta.main)
  for (const [name, text] of Object.entries(await vendored())) writeAtomic(join(ROOT, "vendor", name), text);
