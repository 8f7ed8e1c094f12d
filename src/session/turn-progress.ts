import type { ScriptedModel } from "../model/server.ts";

/** A host loads much of itself only in its first turn, and each tool at its first call. That says nothing of the plugin. */
export class TurnProgress {
  #model: ScriptedModel | undefined;
  #patienceMs: number;
  #requestsBefore: number;
  #submittedAt: number | undefined;

  constructor(model: ScriptedModel | undefined, patienceMs: number) {
    this.#model = model;
    this.#patienceMs = patienceMs;
    this.#requestsBefore = this.#requests;
  }

  get #requests(): number {
    return this.#model?.requests.length ?? 0;
  }

  noteSubmit(): void {
    this.#submittedAt ??= performance.now();
  }

  /** Whether the first turn has been scripted and submitted, and the host has yet to ask for it. */
  get #isLoading(): boolean {
    if (this.#submittedAt === undefined || performance.now() - this.#submittedAt > this.#patienceMs) return false;
    return this.#requests === this.#requestsBefore && !!this.#model?.unused();
  }

  /** Begins a wait. The function says whether the host is loading, or has asked for another reply since the last call. */
  watch(): () => boolean {
    let seen = this.#requests;
    return () => {
      const hasAsked = this.#requests > seen;
      seen = this.#requests;
      return hasAsked || this.#isLoading;
    };
  }
}
