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
