import { sleep } from "../base/time.ts";
import type { Input } from "./input.ts";
import type { Terminal } from "./terminal.ts";

export const WINDOW_MS = 250;
const POLL_MS = 8;
/** Past the deadline, a frame that has only just begun still gets this long to end. */
const OPEN_FRAME_MS = 1000;

export interface Reading {
  pass: boolean;
  /** The asserted part, where it can change and still pass. A change starts the window again. */
  part?: string;
}

export interface SettleOptions<R extends Reading> {
  terminal: Terminal;
  input: Input;
  read(): R | Promise<R>;
  timeoutMs: number;
  /** How long it must stay true, even behind a fence. */
  holdMs: number;
  /** The scenario awaited the host's exit. */
  exitAwaited(): boolean;
  signal: AbortSignal;
}

export type Settled<R> =
  | { outcome: "passed" | "mismatch" | "unsettled" | "open-frame"; reading: R }
  | { outcome: "threw"; reading: R; error: unknown };

/** Reads until the reading passes on a settled screen, or the deadline comes. */
export async function settle<R extends Reading>(options: SettleOptions<R>): Promise<Settled<R>> {
  const { terminal, input, read, holdMs, exitAwaited, signal } = options;
  const torn = () => terminal.emulator.watcher.frameOpen && !exitAwaited();
  let reading: R | undefined;
  let steady: { since: number; part: string | undefined; inTime: boolean } | undefined;
  try {
    const deadline = performance.now() + options.timeoutMs;
    let fenced = await input.settle();
    for (let lastWhole = performance.now(); ; await sleep(POLL_MS, signal)) {
      const now = performance.now();
      await terminal.sync();
      if (terminal.exit && !exitAwaited()) await terminal.assertAlive();
      if (torn()) {
        fenced = false;
        if (now < deadline || now - lastWhole < OPEN_FRAME_MS) continue;
        await terminal.assertAlive();
        return { outcome: "open-frame", reading: await read() };
      }
      // The first reading always counts, and what became true in time may finish its window.
      const inTime = !reading || now <= deadline;
      lastWhole = now;
      reading = await read();
      if (!reading.pass) steady = undefined;
      else if (!steady || steady.part !== reading.part)
        steady = { since: performance.now(), part: reading.part, inTime };
      const neededMs = Math.max(holdMs, input.fenced ? 0 : WINDOW_MS);
      const steadyEnough = steady && (!neededMs || now - steady.since >= neededMs);
      if (steadyEnough && input.fenced && !fenced && steady?.inTime) {
        // It became true after the last fence: read it once more, behind a new one.
        fenced = await input.settle();
        continue;
      }
      if (steadyEnough && steady?.inTime) {
        if (!exitAwaited()) await terminal.assertAlive();
        return { outcome: "passed", reading };
      }
      fenced = false;
      if (now > deadline && !steady?.inTime) {
        if (!exitAwaited()) await terminal.assertAlive();
        return { outcome: reading.pass ? "unsettled" : "mismatch", reading };
      }
    }
  } catch (error) {
    return { outcome: "threw", reading: reading ?? (await read()), error };
  }
}
