import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { CheckpointRecord, ScenarioRecord, StepRecord } from "./schema.ts";

type Change = { set: Partial<ScenarioRecord> } | { step: StepRecord } | { checkpoint: CheckpointRecord; index: number };

export const blankRecord = (name: string): ScenarioRecord => ({
  name,
  status: "not-run",
  error: null,
  providersDisabled: null,
  provider: null,
  installedMatches: null,
  install: null,
  probes: {},
  settle: null,
  startupMs: null,
  bodyMs: null,
  durationMs: 0,
  hostState: null,
  hostExit: null,
  checkpoints: [],
  steps: [],
  strays: [],
  warnings: [],
  cleanupErrors: [],
});

function apply(record: ScenarioRecord, change: Change): void {
  if ("set" in change) Object.assign(record, change.set);
  else if ("step" in change) record.steps.push(change.step);
  else record.checkpoints[change.index] = change.checkpoint;
}

/** A scenario's record, appended to a file as it grows, so that a worker that dies leaves what it had observed. */
export class Journal {
  readonly record: ScenarioRecord;
  #path: string | undefined;

  constructor(name: string, path?: string) {
    this.record = blankRecord(name);
    this.#path = path;
  }

  add(change: Change): void {
    apply(this.record, change);
    if (this.#path) appendFileSync(this.#path, `${JSON.stringify(change)}\n`);
  }

  set = (fields: Partial<ScenarioRecord>) => this.add({ set: fields });

  warn = (message: string) => this.set({ warnings: [...this.record.warnings, message] });
}

export function readJournal(name: string, path: string): ScenarioRecord {
  const record = blankRecord(name);
  // What follows the last newline was cut off.
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  for (const line of lines) apply(record, JSON.parse(line));
  return record;
}
