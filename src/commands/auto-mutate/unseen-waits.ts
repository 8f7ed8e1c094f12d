// A red is cut short once the plugin waits for nothing. These are the ways to wait that its counters do not show.
import type { InstrumentedFile } from "../../prepare/instrument/rewrite.ts";

const MODULE =
  /(?<=(?:from|import|require)\s*\(?["'])(?:node:)?(?:timers|net|tls|https?|http2|dgram|worker_threads|ws)(?=["'])/;
const CALL =
  /\b(?:AbortSignal\.timeout|Atomics\.waitAsync|WebSocket|EventSource|new Worker|Bun\.(?:connect|listen|serve)|watch(?:File)?(?=\())/;

/** Says what the first is, if the plugin has any. */
export function unseenWait(files: Pick<InstrumentedFile, "path" | "text">[]): string | undefined {
  for (const { path, text } of files) {
    const [found] = MODULE.exec(text) ?? CALL.exec(text) ?? [];
    if (found) return `${path} uses ${found}`;
  }
  return undefined;
}
