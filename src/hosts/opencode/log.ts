import { join } from "node:path";
import type { SandboxPaths } from "../../../types/host.js";
import { readLog } from "../../base/files.ts";

export const logPath = (sandbox: SandboxPaths) => join(sandbox.data, "opencode/log/opencode.log");

export const hostLog = (sandbox: SandboxPaths) => readLog(logPath(sandbox));

/** The fields of a `key=value key="quoted value"` line. */
export function parseLogLine(line: string): Record<string, string> {
  const pairs = [...line.matchAll(/([\w.]+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))/g)];
  const unquote = (text: string) => text.replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));
  return Object.fromEntries(
    pairs.map(([, key, quoted, plain]) => [key, quoted === undefined ? plain : unquote(quoted)]),
  );
}

export const errorLines = (log: string) =>
  log.split("\n").filter((line) => /\blevel=(ERROR|FATAL)\b|^ERROR\b|plugin operation failed/.test(line));

/** The fields of each whole line that holds all of these words. */
export const logEvents = (log: string, ...words: string[]) =>
  log
    .slice(0, log.lastIndexOf("\n") + 1)
    .split("\n")
    .filter((line) => words.every((word) => line.includes(word)))
    .map(parseLogLine);

/** The first error in one of Effect's causes, which the log prints as `Cause([Die(Error: text (cause: ...))])`. */
export const withinCause = (cause: string) => cause.replace(/^Cause\(\[(?:Die|Fail)\((.*)\)\]\)$/s, "$1");

/** What v1 says when it comes to call the hooks of a plugin that gave none. */
export const NO_HOOKS = /^(null|undefined) is not an object \(evaluating '\w+\.(config|dispose)'/;
