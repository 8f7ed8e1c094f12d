import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Command } from "commander";
import { readText, writeAtomic } from "../base/files.ts";
import { CONFIG_NAMES } from "../config/settings.ts";
import { defaultHosts } from "../hosts/kinds.ts";
import { buildScriptOf, readManifest, tableOf } from "../plugin/manifest.ts";
import { Output } from "../report/output.ts";
import { checkoutOf } from "../sandbox/location.ts";
import { configTemplate, MANAGERS, type Manager, SCENARIO_TEMPLATE, workflowTemplate } from "./init-templates.ts";

const SCRIPTS = { "test:e2e": "tuiproof run", "test:e2e:control": "tuiproof control --all" };

function managerOf(folders: string[]): Manager {
  const has = (lockfile: string) => folders.some((folder) => existsSync(join(folder, lockfile)));
  if (has("pnpm-lock.yaml")) return "pnpm";
  return has("bun.lock") || has("bun.lockb") ? "bun" : "npm";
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
  const manager = managerOf([root, checkout]);
  const scripts = tableOf(manifest, "scripts");
  const hosts = defaultHosts(manifest);
  const build = buildScriptOf(manifest);
  const config = CONFIG_NAMES.map((name) => join(root, name));
  const files = {
    [config.find((path) => existsSync(path)) ?? config[0] ?? ""]: configTemplate(hosts, manager, build),
    [join(root, "test/e2e/first.e2e.ts")]: SCENARIO_TEMPLATE,
    [join(checkout, ".github/workflows/tuiproof.yml")]: workflowTemplate(
      Object.keys(hosts),
      manager,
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
  output.print(
    "",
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
