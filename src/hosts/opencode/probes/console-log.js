// Listed first. The host keeps what plugins log in memory alone; this copies it to a file.
import { appendFileSync } from "node:fs";
import { formatWithOptions } from "node:util";

/** @typedef {{ console: { getCachedLogs(): string } }} Renderer */

/** @param {Renderer} renderer @param {string} file */
function copy(renderer, file) {
  const earlier = renderer.console.getCachedLogs();
  appendFileSync(file, earlier && `${earlier}\n`);
  for (const level of /** @type {const} */ (["log", "info", "warn", "error", "debug"])) {
    const original = console[level];
    console[level] = (...values) => {
      appendFileSync(
        file,
        `${new Date().toISOString()} ${level.toUpperCase()} ${formatWithOptions({ depth: 3 }, ...values)}\n`,
      );
      original.apply(console, values);
    };
  }
}

export default {
  id: "tuiproof.console-log",
  /** @param {{ renderer: Renderer }} api @param {{ file: string }} options */
  tui: async (api, { file }) => copy(api.renderer, file),
  /** @param {{ renderer: Renderer, options: { file: string } }} context */
  setup: (context) => copy(context.renderer, context.options.file),
};
