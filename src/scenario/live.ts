import type { Execution } from "./execution.ts";

/** The running executions, oldest first. `expect.poll` belongs to the latest. */
export const live: Execution[] = [];
