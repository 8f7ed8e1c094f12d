import type { EventLog } from "../evidence/event-log.ts";
import type { Waiting } from "../evidence/events.ts";
import { type Observation, recordable } from "./check.ts";

/** A host takes this long to answer, so an earlier mismatch says nothing. It is also the least time between two reports. */
const PATIENCE_MS = 200;

/** Tells what a checkpoint reads for as long as it does not pass, so that the author need not wait for its deadline. */
export class WaitingReport implements Disposable {
  #log: EventLog;
  #checkpoint: Omit<Waiting, "received">;
  #dueAt = performance.now() + PATIENCE_MS;
  #told: string | undefined;

  constructor(log: EventLog, checkpoint: Omit<Waiting, "received">) {
    this.#log = log;
    this.#checkpoint = checkpoint;
  }

  add({ pass, received }: Observation): void {
    if (pass) this[Symbol.dispose]();
    if (pass || performance.now() < this.#dueAt) return;
    this.#dueAt = performance.now() + PATIENCE_MS;
    const checkpoint = {
      ...this.#checkpoint,
      expected: recordable(this.#checkpoint.expected),
      received: recordable(received),
    };
    const reading = JSON.stringify(checkpoint.received);
    if (reading !== this.#told) this.#log.add({ type: "waiting", checkpoint });
    this.#told = reading;
  }

  [Symbol.dispose](): void {
    if (this.#told !== undefined) this.#log.add({ type: "waiting" });
    this.#told = undefined;
  }
}
