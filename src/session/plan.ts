import { join } from "node:path";
import type { HostInfo } from "../../types/config.js";
import type { Host, PackedPlugin } from "../../types/host.js";
import type { Options } from "../config/options.ts";

/** All that one session needs, prepared beforehand. */
export interface SessionPlan {
  projectRoot: string;
  host: Host;
  info: HostInfo;
  binary: string;
  driver: string;
  /** Null without the plugin. */
  plugin: (PackedPlugin & { options: Record<string, unknown> }) | null;
  options: Options;
  /** The sandbox's root. */
  folder: string;
  /** A place that a run's scenarios share, for a copy of the host's install. */
  seed?: { folder: string; use: boolean; fill: boolean };
}

export const recordingPath = (sandbox: string, take: number) => join(sandbox, `recording-${take}.termctrl`);
