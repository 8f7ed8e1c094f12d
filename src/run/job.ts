import type { ScenarioOptions, SharedOptions } from "../../types/config.js";
import type { SourceLine } from "../evidence/schema.ts";
import type { SessionPlan } from "../session/plan.ts";

export const JOB_VARIABLE = "TUIPROOF_JOB";
/** A worker prints this after its work. What follows is the test runner's own talk. */
export const END_MARK = "\0tuiproof-end\0";

export interface Listed extends Pick<ScenarioOptions, "hosts" | "withoutPlugin" | "model" | "timeouts"> {
  name: string;
  /** The file whose import declares it. */
  file: string;
  source: SourceLine | undefined;
}

export type Listing = { scenarios: Listed[] } | { error: string } | { importing: string };

export interface ListJob {
  type: "list";
  files: string[];
  result: string;
}

export interface ScenarioJob {
  type: "scenario";
  file: string;
  name: string;
  /** The journal. */
  result: string;
  evidence: string;
  updateSnapshots: boolean;
  plan: Omit<SessionPlan, "host" | "options">;
  shared: SharedOptions;
  /** Set when the config holds code, which JSON cannot carry: a hook, or a host of its own. */
  configFile: string | undefined;
}
