// What `bisect` and `canary` share: the suite on a release other than the pin.
import { type HostEntry, type Pin, parseSpec } from "../config/host-entry.ts";
import type { PluginUnderTest } from "../prepare/plan.ts";
import { sourcePlugin, WorkingCopies } from "../prepare/working-copy.ts";
import { Unavailable } from "../provision/http.ts";
import type { Command } from "../runner/command.ts";

export type Pinned = HostEntry & { pin: Pin };
export type Finding = "good" | "bad" | "unavailable" | "error";

export const FINDINGS = { passed: "good", failed: "bad", error: "error" } as const;

export const atRelease = (entry: Pinned, version: string): Pinned => ({
  ...entry,
  pin: parseSpec(`${entry.host.kind}@${version}`),
  ignoreOverride: true,
});

/** Why a release cannot be downloaded. Any other fault is met again by its run. */
export const whyUnavailable = ({ preparation }: Command, host: HostEntry) =>
  preparation.host(host).then(
    () => undefined,
    (error) => (error instanceof Unavailable ? error : undefined),
  );

export async function packOnce({ settings, preparation, top }: Command): Promise<PluginUnderTest | null> {
  if (!settings.plugin || settings.plugin.tarball) return await preparation.pack(settings.plugin);
  using copies = new WorkingCopies(sourcePlugin(settings, top.summary.command), top.work);
  return await preparation.pack(copies.make("plugin"));
}
