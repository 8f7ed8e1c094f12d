// Runs inside a host, beside its probe. It notes errors in a file, and changes nothing of how the host treats them.
import { appendFileSync } from "node:fs";
import { inspect } from "node:util";

const MOST_NOTES = 500;
const isInstance = Function.prototype[Symbol.hasInstance];

/** @typedef {{ name?: string, message: string, stack?: string }} Described */

/** @param {unknown} thrown @returns {Described} */
function describe(thrown) {
  const { name, message, stack } = Object(thrown);
  if (typeof message !== "string") return { message: typeof thrown === "string" ? thrown : inspect(thrown) };
  return { name: typeof name === "string" ? name : undefined, message, stack: typeof stack === "string" ? stack : "" };
}

/**
 * Once `Error` has changed, Bun caches the next write to its `stackTraceLimit` and passes no later one on to the engine.
 * A host that lowers the limit for a moment would have short stacks for good, and a library that reads them would hang.
 */
function keepStackLimitTrue() {
  let limit = Error.stackTraceLimit;
  let writing = false;
  Object.defineProperty(Error, "stackTraceLimit", {
    get: () => limit,
    set(value) {
      if (writing) return;
      [limit, writing] = [value, true];
      // The engine sees this write, which is never cached.
      Reflect.set(Error, "stackTraceLimit", value);
      writing = false;
    },
  });
  // A later Bun reads the property itself, and takes an accessor for no value: every stack would be empty.
  if (!new Error().stack?.includes("\n"))
    Object.defineProperty(Error, "stackTraceLimit", { value: limit, writable: true });
}

/**
 * @param {string} file
 * @param {string} sandbox Plugins are installed below it.
 * @param {(error: Described, inPlugin: boolean) => string | undefined} [judge] The `how` of an error that was only seen.
 * @returns {(how: string, thrown: unknown, more?: object) => void}
 */
export function noteErrors(file, sandbox, judge = (_, inPlugin) => (inPlugin ? "seen" : undefined)) {
  /** @type {Record<string, number>} */
  const counts = {};
  let noting = false;
  /** @param {string} how @param {unknown} thrown @param {object} [more] */
  const note = (how, thrown, more) => {
    if (noting) return;
    noting = true;
    try {
      const error = describe(thrown);
      const inPlugin = !!error.stack?.split("\n    at ").slice(1).join().includes(sandbox);
      const kind = how === "seen" ? judge(error, inPlugin) : how;
      if (!kind) return;
      counts[kind] = (counts[kind] ?? 0) + 1;
      if (counts[kind] <= MOST_NOTES) appendFileSync(file, `${JSON.stringify({ how: kind, ...error, ...more })}\n`);
    } catch {
      // A fault of ours must not become the host's.
    } finally {
      noting = false;
    }
  };

  // A host often reports a throw by its message alone. It asks `instanceof Error` first, and there the stack is noted.
  const seen = new WeakSet();
  if (process.versions.bun) keepStackLimitTrue();
  Object.defineProperty(Error, Symbol.hasInstance, {
    configurable: true,
    /** @this {Function} @param {object} value */
    value(value) {
      const is = isInstance.call(this, value);
      if (is && !seen.has(value)) {
        seen.add(value);
        note("seen", value);
      }
      return is;
    },
  });
  return note;
}
