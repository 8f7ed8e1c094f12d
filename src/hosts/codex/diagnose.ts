// What Codex does otherwise than a plugin's author may think. Each explains what the host has shown, or is a warning.

import { asTexts, parseTable } from "../../base/tables.ts";
import { linkTo } from "../../plugin/installed.ts";
import type { Hook } from "../marketplace/contents.ts";
import { HOOKS_FILE, SERVERS_FILE } from "../marketplace/contents.ts";
import type { PluginDocument } from "../marketplace/documents.ts";
import { readerOf } from "../marketplace/listing.ts";
import { plainPath } from "../marketplace/manifest.ts";
import { codeOf } from "../marketplace/programs.ts";
import { scriptOf } from "../marketplace/scripts.ts";
import type { Unpacked } from "../marketplace/stock.ts";
import { dialect, OWN_MANIFEST } from "./detection.ts";

export const TITLE = "Codex";

const EVENTS =
  /^(Session(Start|End)|UserPromptSubmit|(Pre|Post)(ToolUse|Compact|ModelRequest)|PermissionRequest|Stop|Subagent(Start|Stop)|Interrupt)$/;
const WITH_NO_FALLBACK =
  /\$(CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE)\b|\$\{(CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE)\}|env\.(CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE)\b(?!\s*(\|\||\?\?))|environ(?:\[|\.get\()["'](CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE)["'][\])](?! or\b)/;

/** Codex reads these in place of a path that it ignores. */
const USUAL_PLACES = ["skills", HOOKS_FILE, SERVERS_FILE];
const UNREAD_KEYS = new Map([
  ...["instructions", "rules", "prompts"].map(
    (key) => [key, "Give the text to the model by a skill, or by a SessionStart hook."] as const,
  ),
  ...["mcp", "mcp_servers"].map((key) => [key, 'Name it "mcpServers".'] as const),
]);

export function whyDropped({ plugin }: Unpacked, path: string | undefined): string | undefined {
  const link = path && linkTo(plugin, path);
  return link && `${link} is a symbolic link, which Codex leaves out of its copy. Commit the files themselves.`;
}

/** For a component at `path`, which the manifest may name under `key`. */
export function whyPathIgnored({ folder, contents }: Unpacked, key: string, path?: string): string | undefined {
  const given = asTexts(dialect.layoutOf(readerOf(folder), {}).declared(key)).find(
    (one) => !one.startsWith("./") && !USUAL_PLACES.includes(plainPath(one)) && (path ?? one).startsWith(one),
  );
  return given && `Codex ignores a path that does not begin with "./". In ${contents.manifest}, write "./${given}".`;
}

/** Only in its own manifest can they have been meant for it. */
export function doubtsOfManifest({ folder, contents: { manifest } }: Unpacked): string[] {
  if (manifest !== OWN_MANIFEST) return [];
  return Object.keys(parseTable(readerOf(folder)(manifest))).flatMap((key) => {
    const remedy = UNREAD_KEYS.get(key);
    return remedy ? `Codex does not read "${key}" in ${manifest}. ${remedy}` : [];
  });
}

export function whyUnsupported({ event, type, skill }: Hook): string | undefined {
  if (skill) return "Codex takes no hooks from a skill.";
  if (!EVENTS.test(event)) return `Codex has no ${event} event.`;
  return type === "command" || type === "mcp_tool" ? undefined : `Codex has no ${type} hooks.`;
}

/** For a hook that it could run, and does not list. */
export function whyUnlisted(unpacked: Unpacked, { file = "" }: Hook): string {
  const { manifest, hooks } = unpacked.contents;
  const config = parseTable(readerOf(unpacked.folder)(file));
  const stranger = Object.keys(config).find((key) => key !== "hooks" && key !== "description");
  if (manifest === "plugin.json" && file === HOOKS_FILE && !readerOf(unpacked.folder)(manifest)?.includes(HOOKS_FILE))
    return `With the Agent Plugins manifest at its root, Codex does not read ${file}. Name it in plugin.json, under extensions["com.openai"].hooks.`;
  if (file === manifest)
    return `In ${file} Codex reads hooks only as "hooks": { "hooks": { EVENT } }. Put them in a file, and name that.`;
  const ignored = whyPathIgnored(unpacked, "hooks", file);
  if (ignored) return ignored;
  const own = `Give Codex a file of its own, by "hooks" in .codex-plugin/plugin.json.`;
  if (hooks.some((other) => other.file === file && other.type === "http"))
    return `One http hook loses all of ${file}. ${own}`;
  return whyDropped(unpacked, file) ?? (stranger ? `The key "${stranger}" loses all of ${file}. Take it out.` : own);
}

export function whyNoSkill({ text }: PluginDocument): string {
  const [used] = /\$(ARGUMENTS|\d)|!`|(?<=\s)@[\w./]+/.exec(text) ?? [];
  const why = used
    ? `it has ${used === "!`" ? "a ! line" : used}`
    : text.startsWith("---")
      ? "it is long, or not plain"
      : "it has no front matter";
  return `Codex has no commands, and made no skill of this one, as ${why}. Ship it as a skill.`;
}

export function whyServerFails(unpacked: Unpacked, name: string): string | undefined {
  const { command = "", args = [], cwd } = unpacked.contents.servers.find((one) => one.name === name)?.program ?? {};
  const words = [command, ...args, cwd ?? ""];
  const isStandard = unpacked.contents.manifest === "plugin.json";
  const variable = words
    .join(" ")
    .match(/\$\{[^}]+\}/g)
    ?.find((one) => !isStandard || !/^\$\{PLUGIN_/.test(one));
  if (variable && isStandard) return `Codex does not fill in ${variable} in mcp.json. Write \${PLUGIN_ROOT}.`;
  const remedy = `In .codex-plugin/plugin.json, give it "cwd": "." and a relative path.`;
  if (variable) return `Codex does not fill in ${variable} for a server. ${remedy}`;
  const own = words.map(plainPath).find((word) => word in unpacked.plugin.files);
  return (
    whyDropped(unpacked, own) ??
    (own && !cwd && !isStandard ? `Codex starts a server in the workspace. ${remedy}` : undefined)
  );
}

function unsetVariable(unpacked: Unpacked, hook: Hook): string | undefined {
  const code = codeOf(unpacked, hook);
  const name = WITH_NO_FALLBACK.exec(code)?.slice(1).find(Boolean);
  const isTested = new RegExp(`-[nz] "?\\$\\{?${name}|\\$\\{${name}:?[-=]|if \\(?!?(process\\.env\\.)${name}`).test(
    code,
  );
  if (!name || isTested) return undefined;
  return `reads ${name}, which Codex does not set.${name.endsWith("DIR") ? " Fall back on the working directory." : ""}`;
}

/** For a hook that has run with no complaint of the host's. */
export function doubtOfRun(unpacked: Unpacked, hook: Hook, tool: unknown): string | undefined {
  const code = codeOf(unpacked, hook);
  if (tool === "apply_patch" && /file_path/.test(code) && !/apply_patch|\*\*\* |\\\*\\\*/.test(code))
    return `reads file_path, and on Codex an edit has none: its tool_input is { command: PATCH }. Read the paths from the patch.`;
  return unsetVariable(unpacked, hook);
}

/** `said` is the host's word on the failure. */
export function whyHookFails(
  unpacked: Unpacked,
  hook: Hook,
  said: string,
  { stdout, stderr }: { stdout: string; stderr: string },
): string | undefined {
  if (/plugin contents changed/.test(said))
    return "Something has written into the plugin's folder, which ends the trust in all its hooks. Write to PLUGIN_DATA.";
  if (stderr.includes("/plugins/data/") && /no such file|nonexistent/i.test(stderr))
    return "Codex names the folder PLUGIN_DATA, and does not make it. Make it before you write there.";
  const link = whyDropped(unpacked, hook.program && scriptOf(hook.program, true)?.path);
  if (link) return link;
  if (hook.program?.args) return `Codex ignores a hook's "args". Put them in its command.`;
  if (/permissionDecision:\s*allow/.test(said))
    return `To let a call through, print nothing. Codex takes "allow" only with updatedInput.`;
  const known = /^(continue|stopReason|suppressOutput|systemMessage|decision|reason|hookSpecificOutput)$/;
  const stranger = Object.keys(parseTable(stdout)).find((key) => !known.test(key));
  if (stranger && /invalid/.test(said))
    return `Codex refuses all of an answer that has a key it does not know, here "${stranger}".${/context/i.test(stranger) ? " Give it as hookSpecificOutput.additionalContext." : " Leave it out."}`;
  if (/Stop$/.test(hook.event) && /invalid/.test(said) && !stdout.trim().startsWith("{"))
    return "It takes no plain text on that event. Print JSON, or nothing.";
  const unset = unsetVariable(unpacked, hook);
  return unset && `It ${unset}`;
}
