import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Command } from "commander";
import type { Manifest } from "../../types/host.js";
import { ancestors, isInside, listFiles, readJson, readText, writeAtomic } from "../base/files.ts";
import { CONFIG_NAMES } from "../config/settings.ts";
import type { PackageSource } from "../hosts/kind.ts";
import { survey } from "../hosts/kinds.ts";
import { buildScriptOf, readManifest, tableOf } from "../plugin/manifest.ts";
import { Output } from "../report/output.ts";
import { checkoutOf } from "../sandbox/location.ts";
import {
  configTemplate,
  MANAGERS,
  type Manager,
  SCENARIO_TEMPLATES,
  type Tooling,
  workflowTemplate,
} from "./init-templates.ts";

const SCRIPTS = { "test:e2e": "tuiproof run", "test:e2e:control": "tuiproof control --all" };

const LOCKFILES: Record<string, Manager> = {
  "pnpm-lock.yaml": "pnpm",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "yarn.lock": "yarn",
  "package-lock.json": "npm",
};

/** By what a package.json names, or else by the lockfile: the nearest of each, in the project or above it. */
function toolingOf(folders: string[]): Tooling {
  const manifests = folders.map((folder) => join(folder, "package.json")).filter((path) => existsSync(path));
  const named = manifests
    .map((path) => readJson(path) as Manifest)
    .flatMap((manifest) => {
      const [engine] = [tableOf(manifest, "devEngines").packageManager].flat() as { name?: string; version?: string }[];
      const spec = manifest.packageManager ?? (engine?.name && `${engine.name}@${engine.version ?? ""}`);
      return typeof spec === "string" ? spec : [];
    })[0];
  const lockfile = folders
    .flatMap((folder) => Object.keys(LOCKFILES).map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  const name = Object.values(LOCKFILES).find((known) => named?.startsWith(`${known}@`));
  const manager = name ?? LOCKFILES[basename(lockfile ?? "")] ?? "npm";
  const isBerry = /^yarn@\D*([2-9]|\d\d)/.test(named ?? "") || (!!lockfile && /^__metadata:/m.test(readText(lockfile)));
  return { manager: manager === "yarn" && isBerry ? "berry" : manager, locked: !!lockfile };
}

function sourceOf(root: string, manifest: Manifest): PackageSource {
  const paths = listFiles(root, (folder) => !/(^|\/)(node_modules|\.[^/]+)$/.test(folder));
  return { manifest, files: Object.fromEntries(paths.map((path) => [path, join(root, path)])) };
}

/** Keeps the file's own indentation and line ends. */
function withScripts(text: string, scripts: Record<string, string>): string {
  const manifest = JSON.parse(text);
  const json = JSON.stringify(
    { ...manifest, scripts: { ...manifest.scripts, ...scripts } },
    null,
    /^[ \t]+/m.exec(text)?.[0] ?? 2,
  );
  return `${json}\n`.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
}

function init(): void {
  const output = new Output();
  const root = process.cwd();
  const manifest = readManifest(root);
  const checkout = checkoutOf(root);
  const tooling = toolingOf(ancestors(root).filter((folder) => isInside(checkout, folder)));
  const { manager } = tooling;
  const scripts = tableOf(manifest, "scripts");
  const { hosts, worksIn, isGuess } = survey(sourceOf(root, manifest));
  const build = buildScriptOf(manifest);
  const config = CONFIG_NAMES.map((name) => join(root, name));
  const files = {
    [config.find((path) => existsSync(path)) ?? config[0] ?? ""]: configTemplate(hosts, manager, build),
    [join(root, "test/e2e/first.e2e.ts")]: SCENARIO_TEMPLATES[worksIn],
    [join(checkout, ".github/workflows/tuiproof.yml")]: workflowTemplate(
      Object.keys(hosts),
      tooling,
      relative(checkout, root) || ".",
    ),
  };
  for (const [path, content] of Object.entries(files)) {
    const exists = existsSync(path);
    if (!exists) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { flag: "wx" });
    }
    output.print(`${exists ? "Kept" : "Wrote"} ${relative(root, path)}`);
  }
  const added = Object.entries(SCRIPTS).filter(([name]) => !(name in scripts));
  const manifestPath = join(root, "package.json");
  if (added.length) writeAtomic(manifestPath, withScripts(readText(manifestPath), Object.fromEntries(added)));
  for (const name of Object.keys(SCRIPTS)) output.print(`${name in scripts ? "Kept" : "Added"} the script ${name}`);
  if (manager === "berry") output.print("tuiproof needs node_modules: set nodeLinker: node-modules in .yarnrc.yml.");
  output.print(
    "",
    `Hosts: ${Object.values(hosts).join(", ")}${isGuess ? ". That is a guess, since no plugin was recognised here: check the config." : ""}`,
    { text: `Next: ${MANAGERS[manager].exec} tuiproof run`, tone: "bold" },
    "Then make test/e2e/first.e2e.ts assert what only your plugin does.",
  );
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a config, a first scenario, scripts and a workflow; overwrites nothing")
    .action(init);
}
