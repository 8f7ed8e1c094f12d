// Listed first. The host keeps what plugins log, and what they throw, in memory alone; this copies both to files.
import { appendFileSync } from "node:fs";
import { noteErrors } from "../../error-notes.js";
import { hostIsCaller, watchConsole, writeLine } from "./console-copy.js";

/** @typedef {{ console: { getCachedLogs(): string }, isDestroyed?: boolean, handleError?(error: unknown): void }} Renderer */
/** @typedef {{ file: string, errors: string, sandbox: string }} Options */

/** How the host begins a line about a plugin's throw, whatever was thrown. */
const CAUGHT = /^(\[[\w-]+\] )?\[(Keymap|KeyHandler|tui\.plugin|tui\.slot)\] /;
const WATCHING = Symbol.for("tuiproof.console-log");

/** @param {Renderer} renderer @param {Options} options */
function watch(renderer, { file, errors, sandbox }) {
  // v2 may set a plugin up a second time.
  if (Reflect.has(globalThis, WATCHING)) return;
  Reflect.set(globalThis, WATCHING, true);
  const earlier = renderer.console.getCachedLogs();
  appendFileSync(file, earlier && `${earlier}\n`);

  const note = noteErrors(errors, sandbox);
  let signalled = false;
  const closing = () => signalled || !!renderer.isDestroyed;
  if (process.listenerCount("SIGHUP")) {
    process.prependListener("SIGHUP", () => {
      signalled = true;
    });
  }
  /** @param {unknown} error */
  const uncaught = (error) => note("uncaught", error, { closing: closing() });
  process.prependListener("uncaughtExceptionMonitor", uncaught);
  process.prependListener("unhandledRejection", uncaught);
  // A throw while a frame is drawn goes here.
  const { handleError } = renderer;
  renderer.handleError = (error) => {
    uncaught(error);
    handleError?.(error);
  };

  /** @param {any[]} values */
  const noteCaught = (values) => {
    const [label, detail = label] = values;
    const error = values.find((value) => typeof value?.stack === "string");
    if (typeof label === "string" && CAUGHT.test(label))
      note("caught", detail?.error ?? detail, { label, path: detail?.path, closing: closing() });
    else if (error && hostIsCaller()) note("logged", error, { label: typeof label === "string" ? label : "logged" });
  };

  watchConsole((level, values) => {
    writeLine(file, level, values);
    if (level === "error") noteCaught(values);
  });
}

export default {
  id: "tuiproof.console-log",
  /** @param {{ renderer: Renderer }} api @param {Options} options */
  tui: async (api, options) => watch(api.renderer, options),
  /** @param {{ renderer: Renderer, options: Options }} context */
  setup: (context) => watch(context.renderer, context.options),
};
