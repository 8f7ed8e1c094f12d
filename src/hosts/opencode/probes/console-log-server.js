// Listed first in the server. It copies what server halves log, and what they throw, to the files of `console-log.js`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { noteErrors } from "../../error-notes.js";
import { hostIsCaller, PROBES, watchConsole, writeLine } from "./console-copy.js";

// Every plugin is imported before any gets its options, so this finds its files by where it lies.
const file = join(PROBES, "console-log.out");
const OPEN = Symbol.for("tuiproof.open-calls");
/** Nobody throws these on purpose. */
const BUGS = /^(Type|Reference|Range|Syntax)Error$/;

/** The tool calls and commands that are under way, each with its session. A throw is how a plugin refuses one. */
const open = /** @type {Map<string, string>} */ (Reflect.get(globalThis, OPEN) ?? new Map());

/**
 * An error of a plugin's that the host looks at has escaped from that plugin.
 * @param {import("../../error-notes.js").Described} error @param {boolean} inPlugin
 */
function judge({ name = "", message, stack = "" }, inPlugin) {
  // v1 dies of a plugin that gave no hooks, before it has written its log.
  if (!inPlugin)
    return /^(null|undefined) is not an object \(evaluating '\w+\.config'/.test(message) ? "no-hooks" : undefined;
  // What goes wrong in set-up is a failure of the load. v1 also calls setup(), and pays no heed to what comes of it.
  const loading = !existsSync(join(PROBES, "server-state.out")) || /^\s+at (async )?setup /m.test(stack);
  if (loading || !hostIsCaller()) return "seen";
  return open.size && !BUGS.test(name) ? "refused" : "escaped";
}

function watch() {
  Reflect.set(globalThis, OPEN, open);
  const note = noteErrors(join(PROBES, "errors.out"), join(PROBES, ".."), judge);
  watchConsole((level, values) => writeLine(file, level, ["[server]", ...values]));
  /** @param {unknown} error */
  const uncaught = (error) => note("uncaught", error, { label: "in the server" });
  process.prependListener("uncaughtExceptionMonitor", uncaught);
  // A first listener would keep a rejection from ending the server.
  if (process.listenerCount("unhandledRejection")) process.prependListener("unhandledRejection", uncaught);
}

if (!Reflect.has(globalThis, OPEN)) watch();

/** @typedef {{ sessionID: string, callID?: string, id?: string }} Call */
/** @param {Call} call */
const begin = ({ sessionID, callID, id }) => void open.set(callID ?? id ?? sessionID, sessionID);
/** @param {Call} call */
const end = ({ callID, id }) => void open.delete(callID ?? id ?? "");
/** A call that fails has no end of its own. @param {Call} next */
function endAll({ sessionID }) {
  for (const [call, session] of open) if (session === sessionID) open.delete(call);
}

export default {
  id: "tuiproof.console-log",

  /** @param {{ client: { app: { log(request: any): unknown } } }} input */
  async server({ client: { app } }) {
    // All of v1's plugins share this client.
    const log = app.log.bind(app);
    app.log = (request) => {
      const { level = "info", service, message, extra } = request?.body ?? {};
      writeLine(file, String(level), [`[server] ${service}:`, message, ...(extra ? [extra] : [])]);
      return log(request);
    };
    return {
      "command.execute.before": begin,
      "tool.execute.before": begin,
      "tool.execute.after": end,
      "chat.message": endAll,
      "chat.params": endAll,
      dispose: () => open.clear(),
    };
  },

  /** @param {Partial<Record<"tool" | "session", { hook(name: string, run: (call: Call) => void): Promise<unknown> }>>} context */
  async setup({ tool, session }) {
    await tool?.hook("execute.before", begin);
    await tool?.hook("execute.after", end);
    for (const name of ["prompt", "context"]) await session?.hook(name, endAll);
  },
};
