import type { Screen } from "../../types/screen.js";
import { Failure } from "../base/errors.ts";
import { type Reading, type Settled, settle } from "../terminal/settle.ts";
import type { Execution } from "./execution.ts";

export function settleOn<R extends Reading>(
  execution: Execution,
  read: () => R | Promise<R>,
  timeoutMs: number,
  holdMs: number,
): Promise<Settled<R>> {
  const { terminal, input } = execution.session.running;
  const exitAwaited = () => execution.exitAwaited;
  return settle({ terminal, input, read, timeoutMs, holdMs, exitAwaited, signal: execution.stop.signal });
}

/** What kept a wait from reading a settled screen at all, if anything did. */
export function obstacle(settled: Settled<Reading>): unknown {
  if (settled.outcome === "open-frame") return new Failure("host", "The host began a frame and never closed it.");
  return settled.outcome === "threw" ? settled.error : undefined;
}

/** Waits like a checkpoint, but is none: for a step that must see something before it acts. Gives the last reading. */
export async function observe<R extends Reading>(
  execution: Execution,
  read: (screen: Screen) => R,
  timeoutMs = execution.timeouts.stepMs,
): Promise<R> {
  const settled = await settleOn(execution, () => read(execution.screen), timeoutMs, 0);
  const error = obstacle(settled);
  if (error) throw error;
  return { ...settled.reading, pass: settled.outcome === "passed" };
}
