// What is wrong with a plugin's files. The host passes over most of it in silence, or until the part is first used.
import { statSync } from "node:fs";
import { join, posix } from "node:path";
import type { PackedPlugin } from "../../../types/host.js";
import { messageOf } from "../../base/errors.ts";
import { ignoredIn, notPacked } from "../../plugin/diagnose.ts";
import {
  type Contents,
  DOCUMENTS,
  type Document,
  HOOKS_FILE,
  type Program,
  readerOf,
  SERVERS_FILE,
} from "./contents.ts";
import { MANIFEST, plainPath } from "./manifest.ts";

export interface Unpacked {
  plugin: PackedPlugin;
  folder: string;
  contents: Contents;
}

const OWN_FILE = /^\$\{?CLAUDE_PLUGIN_ROOT\}?\/([^$*?]+)$/;
const INTERPRETER = /^(node|bun|deno|tsx|python[\d.]*|(ba|z)?sh|ruby|perl|uv)$/;
/** What a plugin installs for itself. */
const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;

const has = ({ files }: PackedPlugin, place: string) =>
  place === "." || Object.keys(files).some((path) => path === place || path.startsWith(`${place}/`));

function missing(plugin: PackedPlugin, path: string): string {
  if (path.startsWith("../")) return `${path}, which lies outside the plugin's folder, so your users do not get it.`;
  return notPacked(plugin, path);
}

/** The file of the plugin's that a program runs. A line that has a fallback may do without it. */
function scriptOf({ command, args }: Program, byShell: boolean): { path: string; isDirect: boolean } | undefined {
  const isLine = byShell && !args;
  if (isLine && /\|\||;/.test(command)) return undefined;
  const unquoted = (command.match(/(?:"[^"]*"|'[^']*'|[^\s"'|&<>])+/g) ?? []).map((word) => word.replace(/["']/g, ""));
  const [first = "", ...rest] = isLine ? unquoted : [command, ...(args ?? [])];
  const isDirect = !INTERPRETER.test(first);
  const [, path] = OWN_FILE.exec((isDirect ? first : rest.find((word) => word !== "run")) ?? "") ?? [];
  return path && !INSTALLED.test(path) ? { path: plainPath(path), isDirect } : undefined;
}

function brokenScript({ plugin, folder }: Unpacked, program: Program | undefined, byShell: boolean) {
  const script = program && scriptOf(program, byShell);
  if (!script) return undefined;
  const { path, isDirect } = script;
  if (!has(plugin, path) && !has(plugin, `${path}.js`)) return missing(plugin, path);
  const mode = statSync(join(folder, path), { throwIfNoEntry: false })?.mode ?? 0;
  return isDirect && !(mode & 0o100)
    ? `${path}, which is not executable. Run chmod +x on it, and commit that.`
    : undefined;
}

function* brokenScripts(unpacked: Unpacked): Generator<string> {
  for (const { event, program } of unpacked.contents.hooks) {
    const broken = brokenScript(unpacked, program, true);
    if (broken) yield `Its ${event} hook runs ${broken}`;
  }
  for (const { name, program } of unpacked.contents.servers) {
    const broken = brokenScript(unpacked, program, false);
    if (broken) yield `Its MCP server "${name}" runs ${broken}`;
  }
}

function* brokenJson({ folder }: Unpacked): Generator<string> {
  for (const path of [MANIFEST, HOOKS_FILE, SERVERS_FILE]) {
    try {
      JSON.parse(readerOf(folder)(path) ?? "{}");
    } catch (error) {
      yield `${path} is not valid JSON: ${messageOf(error).replace("JSON Parse error: ", "")}.`;
    }
  }
}

const ignoredDocuments = (plugin: PackedPlugin, kind: Document) =>
  ignoredIn(plugin, kind).filter((path) => DOCUMENTS[kind].test(path));

function* ignoredParts({ plugin, contents }: Unpacked): Generator<string> {
  const inSource = (path: string) => (plugin.source && !has(plugin, path) ? readerOf(plugin.source)(path) : undefined);
  if (inSource(MANIFEST)) yield `Its manifest is ${notPacked(plugin, MANIFEST)}`;
  if (inSource(HOOKS_FILE)) yield `Its hooks are in ${notPacked(plugin, HOOKS_FILE)}`;
  // One that does not speak of the plugin is the author's own, for working in this repository.
  if (inSource(SERVERS_FILE)?.includes("CLAUDE_PLUGIN_ROOT"))
    yield `Its MCP servers are in ${notPacked(plugin, SERVERS_FILE)}`;
  for (const kind of Object.keys(DOCUMENTS) as Document[]) {
    const [path] = contents.documents.includes(kind) ? [] : ignoredDocuments(plugin, kind);
    if (path) yield `One of its ${kind} is ${notPacked(plugin, path)}`;
  }
}

function* misplacedParts({ plugin }: Unpacked): Generator<string> {
  for (const path of Object.keys(plugin.files)) {
    const [, below = ""] = /^\.claude-plugin\/(.+)/.exec(path) ?? [];
    const isPart = below === HOOKS_FILE || Object.values(DOCUMENTS).some((usual) => usual.test(below));
    if (isPart && !has(plugin, below)) yield `${path} is not read there. Move it to ${below}.`;
  }
}

/** Each cause for which a part of the plugin cannot be active. */
export function* faultsOf(unpacked: Unpacked): Generator<string> {
  const { plugin, contents } = unpacked;
  yield* brokenJson(unpacked);
  yield* ignoredParts(unpacked);
  for (const { path, by } of contents.named) if (!has(plugin, path)) yield `${by} names ${missing(plugin, path)}`;
  if (!contents.named.some(({ path }) => path.startsWith(".claude-plugin/"))) yield* misplacedParts(unpacked);
  yield* brokenScripts(unpacked);
}

function* misnamedParts(plugin: PackedPlugin, { named, servers }: Contents): Generator<string> {
  const paths = Object.keys(plugin.files);
  const isNamed = (path: string) => named.some((one) => one.path === path);
  for (const path of paths.filter((path) => /^skills\/[^/]+\/skills?\.(md|markdown|txt)$/i.test(path))) {
    if (has(plugin, `${posix.dirname(path)}/SKILL.md`)) continue;
    const where = /\/skill\.md$/i.test(path) ? " where file names have a case" : "";
    yield `${path} is no skill${where}. Name it SKILL.md.`;
  }
  for (const path of paths.filter((path) => /^skills\/(?!README)[^/]+\.md$/i.test(path) && !path.endsWith("/SKILL.md")))
    if (!isNamed(path)) yield `${path} is no skill. Move it to ${path.replace(/\.md$/i, "/SKILL.md")}.`;
  if (has(plugin, "mcp.json") && !servers.length) yield `mcp.json is not read. Name it ${SERVERS_FILE}.`;
}

/** Files that may be drafts, or notes beside a part. */
export function warningsOf({ plugin, contents }: Unpacked): string[] {
  const ignored = contents.documents.flatMap((kind) =>
    ignoredDocuments(plugin, kind).map((path) => `One of its ${kind} is ${notPacked(plugin, path)}`),
  );
  return [...ignored, ...misnamedParts(plugin, contents)];
}
