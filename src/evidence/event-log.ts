import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import type { Identity, ScenarioEvent } from "./events.ts";
import { foldScenario } from "./fold.ts";
import type { Problem, ScenarioRecord, SourceLine } from "./schema.ts";
import { problemOf } from "./status.ts";

/** One scenario's events. Each goes to the file at once, so that a worker that dies leaves what it had observed. */
export class EventLog {
  readonly identity: Identity;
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

  /** The record as it would be if the scenario ended now. */
  get record(): ScenarioRecord {
    return foldScenario(this.identity, [...this.#events, { type: "ended" }]);
  }

  add(event: ScenarioEvent): void {
    this.#events.push(event);
    if (this.#path) appendFileSync(this.#path, `${JSON.stringify(event)}\n`);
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

/** Reads the file of an event log as it grows. */
export class EventReader implements Disposable {
  #file: number;
  #buffer = Buffer.allocUnsafe(64 * 1024);
  #decoder = new TextDecoder();
  /** A line that is not whole yet, or that a worker's death cut off. */
  #partial = "";

  constructor(path: string) {
    this.#file = openSync(path, "a+");
  }

  next(): ScenarioEvent[] {
    let text = this.#partial;
    let length: number;
    do {
      length = readSync(this.#file, this.#buffer);
      text += this.#decoder.decode(this.#buffer.subarray(0, length), { stream: true });
    } while (length);
    const lines = text.split("\n");
    this.#partial = lines.pop() ?? "";
    return lines.map((line) => JSON.parse(line));
  }

  [Symbol.dispose](): void {
    closeSync(this.#file);
  }
}
