// What the launcher tells a worker, and what a worker tells back besides its events.
import { dirname, join } from "node:path";
import type { ScenarioOptions, SharedOptions } from "../../types/config.js";
import type { Viewport } from "../../types/screen.js";
import type { Identity } from "../evidence/events.ts";
import type { SourceLine } from "../evidence/schema.ts";
import type { Folders, Prepared } from "../prepare/plan.ts";

export interface Listed extends Identity, Pick<ScenarioOptions, "hosts" | "withoutPlugin" | "model" | "timeouts"> {
  /** The file whose import declares it. */
  file: string;
  /** Each line that leads to its declaration, or to that of one of its groups. */
  calls: Pick<SourceLine, "file" | "line">[];
  /** What has been imported by then from outside the project, and is no package. */
  outside: string[];
  skipped: boolean;
  only: boolean;
  /** Its groups' options and its own, as far as JSON holds them, if its host may boot ahead. */
  ahead: ScenarioOptions[] | undefined;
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
  /** Whether the launcher has a terminal to lend, and whether a failure is to borrow it. */
  terminal: "none" | "lent" | "debug";
  shared: SharedOptions;
  /** Set when the config holds code, which JSON cannot carry: a hook, a route, or a host of its own. */
  configFile: string | undefined;
}

/** To boot a host, and hold it until a scenario's order comes over the link. */
export interface AheadOrder extends Pick<ScenarioOrder, "prepared" | "shared"> {
  type: "ahead";
  own: ScenarioOptions[];
  sandbox: string;
}

export type Order = ListOrder | ScenarioOrder | AheadOrder;

export type ToWorker =
  | ScenarioOrder
  /** The terminal is the worker's from the first of these. */
  | { type: "window"; size: Viewport }
  | { type: "typed"; base64: string };

export type ToLauncher = { type: "held" | "borrow" | "give-back" } | { type: "paint"; text: string };

/** The socket on which a launcher and its worker say these. */
export const linkBeside = (resultFile: string) => join(dirname(resultFile), "link");
