import { sleep } from "../base/time.ts";
import type { Pty } from "./pty.ts";

/**
 * How often in a row a program must be seen at rest, a millisecond apart. A timer of no delay is due after the first, but
 * a virtual machine may ring it some 5 ms late. That is waited out, unless the caller wakes the program itself.
 */
export const LOOKS = { due: 2, rung: 7 };
/** Where rest cannot be seen, this stands in for it. */
const BLIND_MS = 12;
/** A program that never rests has been round its event loop often enough after this much. */
const ENOUGH = { rests: 16, ranMs: 100 };
/** One that sleeps with input unread is not reading at all, as a shell does while its command runs. */
const DEAF_MS = 30;

/**
 * Waits until a program has done the work that its latest input set off at once, such as a chain of zero-delay timers.
 * It goes by what the program does and not by the clock, so a busy machine only makes it longer.
 */
export async function awaitFollowUp(pty: Pty, looks: number, mostMs: number, signal: AbortSignal): Promise<void> {
  const first = pty.effort;
  if (!first) return await sleep(BLIND_MS, signal);
  const deadline = performance.now() + mostMs;
  let still = { ranMs: -1, since: 0, looks: 0, resting: false };
  for (; performance.now() < deadline; await sleep(1, signal)) {
    const now = performance.now();
    const { resting, effort } = pty;
    if (!effort || effort.rests - first.rests >= ENOUGH.rests || effort.ranMs - first.ranMs >= ENOUGH.ranMs) return;
    if (effort.ranMs !== still.ranMs || resting !== still.resting) {
      still = { ranMs: effort.ranMs, since: performance.now(), looks: 0, resting };
    } else if (resting ? ++still.looks >= looks : now - still.since >= DEAF_MS && !pty.busy) return;
  }
}
