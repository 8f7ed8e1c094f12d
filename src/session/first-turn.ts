import type { ScriptedModel } from "../model/server.ts";

/** A host loads much of itself only for its first turn. That wait is a start-up, and says nothing of the plugin. */
export class FirstTurn {
  #model: ScriptedModel | undefined;
  #patienceMs: number;
  #requestsBefore: number;
  #submittedAt: number | undefined;

  constructor(model: ScriptedModel | undefined, patienceMs: number) {
    this.#model = model;
    this.#patienceMs = patienceMs;
    this.#requestsBefore = model?.requests.length ?? 0;
  }

  noteSubmit(): void {
    this.#submittedAt ??= performance.now();
  }

  /** Whether a turn has been scripted and submitted, and the host has yet to ask for it. */
  isLoading = (): boolean => {
    if (this.#submittedAt === undefined || performance.now() - this.#submittedAt > this.#patienceMs) return false;
    return this.#model?.requests.length === this.#requestsBefore && !!this.#model.unused();
  };
}
