import { Failure, Fault, Interrupted, messageOf } from "../base/errors.ts";
import { abortable, within } from "../base/time.ts";
import type { EventLog } from "../evidence/event-log.ts";
import type { SourceLine } from "../evidence/schema.ts";
import { isFailedExpect } from "./matchers/value.ts";
import { sourceOf } from "./source.ts";

/** A function of the author's that runs before or after a body. */
export interface Hook<Given extends unknown[] = []> {
  /** As the author wrote it, such as `afterEach`. */
  name: string;
  run(...given: Given): unknown;
  source: SourceLine | undefined;
}

/** What the author's own code threw, as a failure of the scenario. */
export class Thrown extends Failure {
  readonly source: SourceLine | undefined;

  constructor(what: string, error: unknown) {
    super("body", `${what} threw: ${messageOf(error).trim()}`, isFailedExpect(error) ? "expect" : undefined);
    this.source = sourceOf(error instanceof Error ? error.stack : "");
  }
}

/** Runs the author's code until it returns or the signal aborts. */
export async function callAuthor(what: string, work: () => unknown, signal?: AbortSignal): Promise<void> {
  try {
    await abortable(Promise.try(work), signal);
  } catch (error) {
    const ours = error instanceof Failure || error instanceof Fault || error instanceof Interrupted;
    throw ours ? error : new Thrown(what, error);
  }
}

export function reportThrown(log: EventLog, error: unknown, otherwise: SourceLine | undefined): void {
  log.report(error, (error instanceof Thrown && error.source) || otherwise);
}

/** Runs hooks until one fails. Gives false if one did. */
export async function runBefore(hooks: Hook[], log: EventLog, signal: AbortSignal): Promise<boolean> {
  for (const { name, run, source } of hooks) {
    try {
      await callAuthor(name, run, signal);
    } catch (error) {
      reportThrown(log, error, source);
      return false;
    }
  }
  return true;
}

/** Runs hooks that clean up. Each runs whatever became of the others, and has `ms` of its own. */
export async function runAfter(hooks: Hook[], log: EventLog, ms: number): Promise<void> {
  for (const { name, run, source } of hooks) {
    log.add({ type: "cleaning-up" });
    const late = () => new Failure("timeout", `${name} did not end within ${ms} ms.`);
    await within(ms, callAuthor(name, run), late).catch((error) => reportThrown(log, error, source));
  }
}
