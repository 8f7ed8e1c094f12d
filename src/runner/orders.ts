// What the launcher tells a worker, and what a worker that lists tells back.
import type { ScenarioOptions, SharedOptions } from "../../types/config.js";
import type { Identity } from "../evidence/events.ts";
import type { SourceLine } from "../evidence/schema.ts";
import type { Folders, Prepared } from "../prepare/plan.ts";

export interface Listed extends Identity, Pick<ScenarioOptions, "hosts" | "withoutPlugin" | "model" | "timeouts"> {
  /** The file whose import declares it. */
  file: string;
  /** Each line that leads to its declaration, or to that of one of its groups. */
  calls: Pick<SourceLine, "file" | "line">[];
  skipped: boolean;
  only: boolean;
}

export type Listing = { scenarios: Listed[] } | { error: string } | { importing: string };

export interface ListOrder {
  type: "list";
  files: string[];
}

export interface ScenarioOrder {
  type: "scenario";
  file: string;
  identity: Identity;
  prepared: Prepared;
  folders: Folders;
  updateSnapshots: boolean;
  shared: SharedOptions;
  /** Set when the config holds code, which JSON cannot carry: a hook, a route, or a host of its own. */
  configFile: string | undefined;
}

export type Order = ListOrder | ScenarioOrder;
