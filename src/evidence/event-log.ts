import { appendFileSync } from "node:fs";
import type { Identity, ScenarioEvent } from "./events.ts";
import { foldScenario } from "./fold.ts";
import type { Problem, ScenarioRecord, SourceLine } from "./schema.ts";
import { problemOf } from "./status.ts";

/** One scenario's events. Each goes to the file at once, so that a worker that dies leaves what it had observed. */
export class EventLog {
  identity: Identity;
  /** Is told of each event, once it is in the log. */
  onAdded: ((event: ScenarioEvent) => void) | undefined;
  #events: ScenarioEvent[] = [];
  #path: string | undefined;
  #reported = new Set<unknown>();

  constructor(identity: Identity, path?: string) {
    this.identity = identity;
    this.#path = path;
  }

  get events(): readonly ScenarioEvent[] {
    return this.#events;
  }

  /** What has happened so far, as if it were all. Neither a known bug nor `--strict` is applied to it. */
  get record(): ScenarioRecord {
    const { name, folder, source } = this.identity;
    return foldScenario({ name, folder, source }, [...this.#events, { type: "ended" }]);
  }

  add(event: ScenarioEvent): void {
    this.#events.push(event);
    if (this.#path) appendFileSync(this.#path, `${JSON.stringify(event)}\n`);
    this.onAdded?.(event);
  }

  warn = (message: string) => this.add({ type: "warning", message });

  /** For an error that goes into an event of another type. It is not reported again as it travels up. */
  claim(error: unknown, source: SourceLine | undefined): Problem {
    this.#reported.add(error);
    return { ...problemOf(error), source };
  }

  report(error: unknown, source?: SourceLine): void {
    if (!this.#reported.has(error)) this.add({ type: "problem", problem: this.claim(error, source) });
  }
}
