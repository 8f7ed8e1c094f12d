// Shared by the probes in the TUI and in the server. A host keeps what plugins log in memory, or nowhere.
import plainConsole from "node:console";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { formatWithOptions } from "node:util";

export const PROBES = join(import.meta.dirname, "../..");

/** @param {string} file @param {string} level @param {unknown[]} values */
export function writeLine(file, level, values) {
  const text = formatWithOptions({ depth: 3 }, ...values);
  appendFileSync(file, `${new Date().toISOString()} ${level.toUpperCase()} ${text}\n`);
}

/** @param {(level: string, values: unknown[]) => void} observe */
export function watchConsole(observe) {
  // The TUI takes the plain console back before it disposes of plugins.
  for (const target of new Set([console, plainConsole])) {
    for (const level of /** @type {const} */ (["log", "info", "warn", "error", "debug"])) {
      const original = target[level];
      target[level] = (...values) => {
        observe(level, values);
        original.apply(target, values);
      };
    }
  }
}

/** A plugin's own talk is told from the host's by the frame just outside the probes. */
export function hostIsCaller() {
  // The host lowers the limit while it prints an error.
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 12;
  const frames = new Error().stack?.split("\n").slice(1) ?? [];
  Error.stackTraceLimit = limit;
  return !!frames.find((frame) => !frame.includes(PROBES))?.includes("/$bunfs/");
}
