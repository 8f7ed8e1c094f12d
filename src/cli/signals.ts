import { Interrupted } from "../base/errors.ts";
import { Stop } from "../base/stop.ts";
import { lookUp } from "../process/table.ts";

const PARENT_VARIABLE = "TUIPROOF_PARENT_PID";
/** A Ctrl+C also arrives by way of each package manager above us. */
const ECHO_MS = 50;

type Signals = { signal: AbortSignal; hurry: AbortSignal };
let watching: Signals | undefined;

/** `signal` aborts on the first signal and `hurry` on the second. Both abort if `bin/tuiproof.js` dies. */
export function watchSignals(): Signals {
  watching ??= watch();
  return watching;
}

function watch(): Signals {
  const [first, second] = [new Stop(), new Stop()];
  let firstAt = 0;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      if (!first.signal.aborted) {
        firstAt = performance.now();
        first.abort(new Interrupted(name));
      } else if (name === "SIGINT" && performance.now() - firstAt > ECHO_MS) second.abort(first.signal.reason);
    });
  }
  const parent = Number(process.env[PARENT_VARIABLE]);
  delete process.env[PARENT_VARIABLE];
  if (parent) {
    // Bun reads process.ppid only once.
    setInterval(() => {
      if (lookUp(process.pid)?.ppid === parent) return;
      first.abort(new Interrupted("SIGKILL"));
      second.abort(first.signal.reason);
    }, 250).unref();
  }
  return { signal: first.signal, hurry: second.signal };
}
