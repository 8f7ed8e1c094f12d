import { existsSync } from "node:fs";
import { join } from "node:path";
import type { LoadState, PackedPlugin } from "../../types/host.js";
import { Failure, Fault } from "../base/errors.ts";
import { listFiles } from "../base/files.ts";
import { clip, indent } from "../base/text.ts";
import { diagnose, findSyntaxError, isOutsideFault } from "../plugin/diagnose.ts";
import { tryInstall } from "../plugin/pack.ts";
import type { Plan } from "../prepare/plan.ts";
import type { SandboxedHost } from "./sandboxed-host.ts";

export interface Loading {
  plan: Plan;
  sandboxed: SandboxedHost;
  signal: AbortSignal;
}

export const labelOf = ({ manifest }: PackedPlugin) => `${manifest.name}@${manifest.version}`;

export function installedCopy({ plan, sandboxed }: Loading, plugin: PackedPlugin): string | undefined {
  const folder = plan.host.installFolder?.(plugin, sandboxed.sandbox.paths, plan.info.version);
  if (!folder || !existsSync(folder)) return undefined;
  const manifest = listFiles(folder).find((path) => path.endsWith(`node_modules/${plugin.manifest.name}/package.json`));
  return manifest && join(folder, manifest, "..");
}

/** A host may say only that its install failed. npm says why, and whether the plugin is to blame at all. */
async function whyNotInstalled(
  { plan, signal }: Loading,
  plugin: PackedPlugin,
  error: string,
): Promise<string | Fault> {
  const known = diagnose(plugin, error);
  if (known) return known;
  const refusal = await tryInstall(plugin, {
    projectRoot: plan.projectRoot,
    timeoutMs: plan.options.timeouts.installMs,
    signal,
  });
  const npmSaid = refusal ? `\nnpm said:\n${indent(refusal)}` : "";
  if (!refusal || isOutsideFault(refusal)) {
    return new Fault(
      `The host could not install ${labelOf(plugin)}, through a fault of the registry or the disk.${npmSaid}`,
    );
  }
  return (diagnose(plugin, refusal) ?? "The host could not install it.") + npmSaid;
}

async function whyNotLoaded(
  { plan }: Loading,
  plugin: PackedPlugin,
  error: string,
  copy: string | undefined,
): Promise<string> {
  const known = plan.host.diagnose?.(plugin, error, plan.info.version) ?? diagnose(plugin, error);
  return known ?? (copy && (await findSyntaxError(plugin, copy))) ?? "It threw while it was imported or started.";
}

/** The cause in the author's terms, and then the host's own words. */
export async function loadFailure(
  loading: Loading,
  { plugin: index, error }: Extract<LoadState, { state: "failed" }>,
): Promise<Error> {
  const { plan, sandboxed } = loading;
  const plugin = sandboxed.plugins[index];
  if (!plugin) return new Fault(`The host failed to load its plugins: ${error}`);
  const copy = installedCopy(loading, plugin);
  const said = error ? `\nThe host said: ${clip(error, 1200)}` : "";
  const cause = await (copy || !plan.host.installFolder
    ? whyNotLoaded(loading, plugin, error, copy)
    : whyNotInstalled(loading, plugin, error));
  if (cause instanceof Fault) return new Fault(cause.message + said);
  const message = `${labelOf(plugin)} did not load. ${cause}${said}`;
  return plan.plugin && index === sandboxed.plugins.length - 1
    ? new Failure("load", message)
    : new Fault(`alongside: ${message}`);
}
