import { Failure, messageOf } from "../base/errors.ts";
import type { Problem } from "./schema.ts";

export type Outcome = "passed" | "failed" | "error";

export const EXIT_CODES: Record<Outcome, number> = { passed: 0, failed: 1, error: 2 };

/** Anything that is not known to be a pass, a skip or a failure concludes nothing, and that outranks a failure. */
export function worst(statuses: string[]): Outcome {
  if (statuses.some((status) => !["passed", "skipped", "failed"].includes(status))) return "error";
  return statuses.includes("failed") ? "failed" : "passed";
}

export function judge(error: unknown): { status: "failed" | "error"; error: Problem } {
  const message = messageOf(error);
  return error instanceof Failure
    ? { status: "failed", error: { message, kind: error.kind } }
    : { status: "error", error: { message } };
}
