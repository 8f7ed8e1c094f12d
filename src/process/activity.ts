// What a process is doing with its time, as far as the system tells.
import { availableParallelism, loadavg } from "node:os";
import { isBusy, type ProcessInfo, portable, readProc } from "./table.ts";

/** Of the main thread, since it began. */
export interface Effort {
  ranMs: number;
  /** Ready to run, but with no core to run on. */
  waitedMs: number;
  /** How often it has gone to sleep by itself. */
  rests: number;
}

/** Only Linux tells. */
export function effortOf({ pid }: ProcessInfo): Effort | undefined {
  const [ran, waited] = portable ? [] : readProc(pid, "schedstat").split(" ").map(Number);
  if (!ran || waited === undefined) return undefined;
  const rests = Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(readProc(pid, "status"))?.[1]);
  return { ranMs: ran / 1e6, waitedMs: waited / 1e6, rests };
}

/** Whether its main thread waits for the outside world, and not for a core or for another of its threads. */
export function isResting(known: ProcessInfo): boolean {
  if (portable) return !isBusy(known);
  const stat = readProc(known.pid, "stat");
  if (/^[RD]/.test(stat.slice(stat.lastIndexOf(")") + 2))) return false;
  return /poll|select|read|wait_woken/.test(readProc(known.pid, "wchan")) || !isBusy(known);
}

/** Evidence that the machine kept a process from running for most of some time, if it did. */
export function starvation(
  before: Effort | undefined,
  after: Effort | undefined,
  elapsedMs: number,
): string | undefined {
  const [load = 0] = loadavg();
  const cores = availableParallelism();
  const machine = `the load is ${load.toFixed(1)} on ${cores} cores`;
  if (!before || !after) return load > cores * 3 ? machine : undefined;
  const [waited, ran] = [after.waitedMs - before.waitedMs, after.ranMs - before.ranMs].map(Math.round) as [
    number,
    number,
  ];
  if (waited < elapsedMs / 2 || waited < ran * 1.5) return undefined;
  return `in ${Math.round(elapsedMs)} ms the host ran for ${ran} ms and waited ${waited} ms for a core, and ${machine}`;
}
