// What the host lists of a plugin as it starts, against what the plugin has.

import { asTable, parseTable } from "../../base/tables.ts";
import type { Hook } from "../marketplace/contents.ts";
import { HOOKS_FILE, SERVERS_FILE } from "../marketplace/contents.ts";
import { isLoggedAs } from "../marketplace/hooks.ts";
import type { Key } from "../marketplace/ledger.ts";
import { hookKey, type Ledger, serverKey } from "../marketplace/ledger.ts";
import { readerOf } from "../marketplace/listing.ts";
import type { ToolUse } from "../marketplace/tool-hooks.ts";
import { noteLoadedHook } from "../marketplace/tool-hooks.ts";
import { asName } from "./agent.ts";
import {
  doubtsOfManifest,
  TITLE,
  whyDropped,
  whyNoSkill,
  whyPathIgnored,
  whyServerFails,
  whyUnlisted,
  whyUnsupported,
} from "./diagnose.ts";

export interface ListedHook {
  eventName: string;
  command?: string;
  matcher: string | null;
  displayOrder: number;
  pluginId: string | null;
  async?: boolean;
}

/** The answers to `hooks/list` and `skills/list`. */
export interface Listed {
  hooks: { hooks: ListedHook[]; warnings: string[]; errors: { path: string; message: string }[] };
  skills: { skills: { name: string; path: string; pluginId?: string }[]; errors: { path: string; message: string }[] };
}

const capital = (name: string) => name.replace(/^./, (letter) => letter.toUpperCase());

/** Gives the hooks that it has loaded, by their display order. */
export function noteHooks(ledger: Ledger, { hooks: listed }: Listed, uses: ToolUse[]): Map<number, Hook> {
  const { stocked } = ledger;
  const { id, folder, contents } = stocked;
  const left = [...contents.hooks];
  const loaded = new Map<number, Hook>();
  const isOwn = ({ pluginId, command }: ListedHook) =>
    pluginId ? pluginId === id : contents.hooks.some((hook) => hook.inSettings && hook.program?.command === command);
  for (const one of listed.hooks.filter(isOwn)) {
    const [event, command] = [capital(one.eventName), one.command ?? ""];
    const alike = left.filter(
      (hook) => hook.event === event && isLoggedAs({ ...hook, command: hook.program?.command ?? "" }, command),
    );
    const declared = alike.find(({ matcher }) => (matcher ?? null) === one.matcher) ?? alike[0];
    if (declared) left.splice(left.indexOf(declared), 1);
    const written = command.replaceAll(folder, `\${PLUGIN_ROOT}`);
    const hook = declared ?? {
      event,
      matcher: one.matcher ?? undefined,
      type: "command",
      command: written,
      program: { command: written },
      rewakes: false,
    };
    loaded.set(one.displayOrder, hook);
    noteLoadedHook(ledger, hook, TITLE, uses, (server) => `mcp__${asName(server)}__`);
  }
  const complaints = [...listed.warnings, ...listed.errors.map(({ path, message }) => `${path}: ${message}`)].filter(
    (text) => text.includes(folder) || text.includes(id),
  );
  for (const hook of left) if (whyUnsupported(hook)) ledger.note(hookKey(hook), "unsupported", whyUnsupported(hook));
  const lost = Map.groupBy(
    left.filter((hook) => !whyUnsupported(hook)),
    ({ file }) => file,
  );
  for (const [file, hooks] of lost) {
    const said = complaints.filter((text) => text.includes(`${file}`)).join(" ");
    const cause = whyUnlisted(stocked, hooks[0] as Hook);
    ledger.drop(
      hooks.map(hookKey),
      `Codex does not load the hooks of ${file}${said ? `: ${said}` : ", and says nothing."}\n${cause}`,
    );
  }
  for (const text of complaints.filter((one) => ![...lost.keys()].some((file) => one.includes(`${file}`)))) {
    // A file that is no JSON has no hook that could be named.
    if (/failed to (parse|read)/.test(text))
      ledger.drop([{ kind: "hook", name: HOOKS_FILE }], `Codex does not load its hooks: ${text}`);
    else ledger.doubt([], `Codex warns: ${text}`);
  }
  return loaded;
}

/** Gives the name and the file by which the model gets each skill. */
export function noteDocuments(ledger: Ledger, { skills: listed }: Listed): Map<Key, { name: string; path: string }> {
  const { stocked } = ledger;
  const { id, folder, contents } = stocked;
  const left = listed.skills.filter(({ pluginId }) => pluginId === id);
  const loaded = new Map<Key, { name: string; path: string }>();
  const isUsual = (path = "") => !path.startsWith("skills/") || !contents.named.some(({ by }) => by.includes("skills"));
  for (const document of contents.documents) {
    const { kind, path, name } = document;
    const key = ledger.keyOf(document);
    const migrated = `source-command-${name.replace(/\W+/g, "-").toLowerCase()}`;
    const skill = left.find((one) =>
      kind === "commands" ? one.name.endsWith(`:${migrated}`) : one.path === `${folder}/${path}`,
    );
    const said = listed.errors.find((error) => error.path === `${folder}/${path}`)?.message;
    if (skill) loaded.set(key, left.splice(left.indexOf(skill), 1)[0] ?? skill);
    else if (kind === "agents") ledger.note(key, "unsupported", "Codex takes no agents from a plugin.");
    else if (kind === "commands") ledger.note(key, "unsupported", whyNoSkill(document));
    else if (said || isUsual(path))
      ledger.drop(
        [key],
        `Codex does not load its skill ${name}${said ? `: ${said}` : `. ${whyPathIgnored(stocked, "skills", path) ?? whyDropped(stocked, path) ?? "It says nothing."}`}`,
      );
  }
  for (const skill of left) loaded.set({ kind: "skill", name: skill.name }, skill);
  for (const [key, { name }] of loaded)
    ledger.note(
      key,
      "loaded",
      key.kind === "command" ? `It is the skill ${name}, and was not called.` : "It was not called.",
    );
  return loaded;
}

export function noteOthers(ledger: Ledger, started: string[]): void {
  const { plugin, contents, folder } = ledger.stocked;
  for (const { name } of contents.servers.filter((server) => !started.includes(server.name)))
    ledger.drop(
      [serverKey(name)],
      `Codex does not load its MCP server "${name}". ${whyPathIgnored(ledger.stocked, "mcpServers") ?? whyServerFails(ledger.stocked, name) ?? "It says nothing."}`,
    );
  if (contents.manifest === "plugin.json" && !("mcp.json" in plugin.files))
    for (const name of Object.keys(asTable(parseTable(readerOf(folder)(SERVERS_FILE)).mcpServers)).filter(
      (one) => !started.includes(one),
    ))
      ledger.drop(
        [serverKey(name)],
        `Codex does not load its MCP server "${name}". With the Agent Plugins manifest at its root, it reads only mcp.json, with no dot. Add that file.`,
      );
  for (const { name } of contents.languageServers)
    ledger.note({ kind: "lsp", name }, "unsupported", "Codex has no such kind.");
  ledger.noteUnsupported(TITLE);
  for (const doubt of doubtsOfManifest(ledger.stocked)) ledger.doubt([], doubt);
}
