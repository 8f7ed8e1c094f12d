// Under a mutant most scenarios fail, and each would wait out `stepMs`. This tells when waiting on cannot help.
import { PENDING, readCounts } from "../prepare/instrument/counts.ts";
import type { Plan } from "../prepare/plan.ts";
import { isBusy, lookUp, type ProcessInfo } from "../process/table.ts";
import { Tree } from "../process/tree.ts";
import type { Terminal } from "../terminal/terminal.ts";

const LOOK_MS = 50;
/** A wait ends after a rest of this long, plus so many times what the unchanged plugin took. */
const BOUND = { ms: 300, times: 2 };

export class Rest {
  #plan: Plan;
  #terminal: Terminal;
  #tree = new Tree(lookUp(process.pid) as ProcessInfo);
  #whenReady = new Set(this.#tree.scan().map(({ pid }) => pid));

  /** For when the host has got ready. */
  constructor(plan: Plan, terminal: Terminal) {
    this.#plan = plan;
    this.#terminal = terminal;
  }

  /** What the plugin has run and the host shows. Nothing while the plugin waits, or a program runs that is new. */
  #stateOf(processes: ProcessInfo[]): string | undefined {
    const counts = readCounts(this.#plan.folders.sandbox);
    const isWaiting = counts[PENDING] || processes.some(({ pid }) => !this.#whenReady.has(pid));
    return isWaiting ? undefined : `${counts} ${this.#terminal.emulator.screen.lines}`;
  }

  /** Begins a wait. The function says whether all has been at rest for longer than the baseline's bound. */
  watch(checkpoint = ""): () => boolean {
    const { checkpointMs = {}, bodyMs = Number.POSITIVE_INFINITY } =
      this.#plan.plugin?.instrumented?.mutant?.baseline ?? {};
    const usualMs = new Map(Object.entries(checkpointMs)).get(checkpoint) ?? bodyMs;
    let lookedAt = performance.now();
    let rest: { state: string | undefined; ms: number } = { state: undefined, ms: 0 };
    return () => {
      if (performance.now() - lookedAt < LOOK_MS) return false;
      const processes = this.#tree.scan().filter(({ state }) => state !== "zombie");
      const state = this.#stateOf(processes);
      if (state === undefined || state !== rest.state) rest = { state, ms: 0 };
      // Time counts by looks, so that a busy machine only makes it longer.
      else if (!processes.some(isBusy)) rest.ms += LOOK_MS;
      lookedAt = performance.now();
      return rest.ms >= BOUND.ms + BOUND.times * usualMs;
    };
  }
}
