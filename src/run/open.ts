import { join } from "node:path";
import type { PluginConfig } from "../../types/config.js";
import type { Exit } from "../../types/screen.js";
import { abortable } from "../base/time.ts";
import type { HostEntry } from "../config/host-entry.ts";
import { Owned } from "../process/owned.ts";
import type { Preparation } from "../session/preparation.ts";
import { Stage } from "../session/stage.ts";

export interface OpenRequest {
  entry: HostEntry;
  plugin: PluginConfig | false;
  folder: string;
  preparation: Preparation;
  signal: AbortSignal;
}

/** Runs the sandboxed host on the author's own terminal, until it exits. */
export async function openHost({ entry, plugin, folder, preparation, signal }: OpenRequest): Promise<Exit> {
  const plan = await preparation.plan(entry, plugin, {}, join(folder, "work", entry.name));
  await using stage = new Stage(plan, signal);
  await stage.fill();
  const { command, env } = await stage.prepare(undefined);
  const { TERM = env.TERM ?? "", COLORTERM = "" } = process.env;
  await using host = new Owned({ command, cwd: stage.sandbox.paths.workspace, env: { ...env, TERM, COLORTERM } });
  host.spawn("inherit", "inherit");
  // The host has a session of its own, which the terminal does not tell of a resize.
  process.on("SIGWINCH", () => host.signal("SIGWINCH"));
  try {
    return await abortable(host.exited, signal);
  } finally {
    await host.askToStop(entry.host.stopSignal ?? "SIGHUP", plan.options.timeouts.cleanupMs / 2);
  }
}
