// Runs inside a host, beside its probe. It notes errors in a file, and changes nothing of how the host treats them.
import { appendFileSync } from "node:fs";
import { inspect } from "node:util";

const MOST_NOTES = 500;
const isInstance = Function.prototype[Symbol.hasInstance];

/** @param {unknown} thrown */
function describe(thrown) {
  const { name, message, stack } = Object(thrown);
  if (typeof message !== "string") return { message: typeof thrown === "string" ? thrown : inspect(thrown) };
  return { name: typeof name === "string" ? name : undefined, message, stack: typeof stack === "string" ? stack : "" };
}

/**
 * @param {string} file
 * @param {string} sandbox Plugins are installed below it.
 * @returns {(how: string, thrown: unknown, more?: object) => void}
 */
export function noteErrors(file, sandbox) {
  /** @type {Record<string, number>} */
  const counts = {};
  let noting = false;
  /** @param {string} how @param {unknown} thrown @param {object} [more] */
  const note = (how, thrown, more) => {
    if (noting) return;
    noting = true;
    try {
      const error = describe(thrown);
      if (how === "seen" && !error.stack?.split("\n    at ").slice(1).join().includes(sandbox)) return;
      counts[how] = (counts[how] ?? 0) + 1;
      if (counts[how] <= MOST_NOTES) appendFileSync(file, `${JSON.stringify({ how, ...error, ...more })}\n`);
    } catch {
      // A fault of ours must not become the host's.
    } finally {
      noting = false;
    }
  };

  // A host often reports a throw by its message alone. It asks `instanceof Error` first, and there the stack is noted.
  const seen = new WeakSet();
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
