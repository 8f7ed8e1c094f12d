import { Failure, messageOf } from "../base/errors.ts";
import type { Problem, ScenarioRecord } from "./schema.ts";

export type Outcome = "passed" | "failed" | "error";

export const EXIT_CODES: Record<Outcome, number> = { passed: 0, failed: 1, error: 2 };

/** The reason of a scenario that was not run because the run stopped at a failure. */
export const BAILED = "an earlier scenario did not pass";

/** Whether a scenario did what it declares. */
export const isGood = (status: string) => status === "passed" || status === "known-bug";

/** Anything that is not known to be a pass, a skip or a failure concludes nothing, and that outranks a failure. */
export function worst(statuses: string[]): Outcome {
  const notable = statuses.filter((status) => !isGood(status) && status !== "skipped");
  if (notable.some((status) => status !== "failed")) return "error";
  return notable.length ? "failed" : "passed";
}

export function problemOf(error: unknown): Problem {
  const message = messageOf(error);
  if (!(error instanceof Failure)) return { message };
  return { message, kind: error.kind, ...(error.assertion && { assertion: error.assertion }) };
}

export const outcomeOf = ({ kind }: Problem) => (kind ? "failed" : "error");

export const warningsOf = ({ warnings, strays }: ScenarioRecord) => [
  ...warnings,
  ...strays.map(({ pid, command }) => `Left behind, and killed: ${pid} ${command}`),
];
