import { withVersion } from "../release.ts";
import type { Facts, PageResult } from "./data.ts";
import { h, inSeconds } from "./dom.ts";

export function factsView(
  { host, platform, driver, plugin, cleanupErrors }: Facts,
  { record, hostState }: PageResult,
): HTMLElement {
  const digests = (files: Record<string, string>) =>
    Object.entries(files)
      .map(([path, digest]) => `${digest}  ${path}`)
      .join("\n");
  const facts = {
    Host: `${withVersion(host.kind, host)} (${host.source ?? "not found"}) on ${platform}`,
    Binary: host.binary && `${host.binary}\n${host.sha256}`,
    "At the end": hostState,
    Driver: driver && `${driver.version}\n${driver.sha256}`,
    Plugin: plugin ? `${plugin.name}@${plugin.version}\n${plugin.tarballSha256}` : "none",
    Instrumented:
      plugin?.instrumented && `for ${plugin.instrumented}${plugin.mutant ? `, with ${plugin.mutant} on` : ""}`,
    Install:
      record.install &&
      `${record.install}; ${record.installedMatches ? "the installed files match the tarball" : "not verified"}`,
    Loaded: record.loaded?.join(", "),
    Files: plugin && digests(plugin.files),
    Probes: digests(record.probes),
    Provider: record.providersDisabled ? "disabled" : record.provider,
    Settling: record.settle,
    Time: record.startupMs !== null && `${inSeconds(record.startupMs)} start-up, ${inSeconds(record.bodyMs ?? 0)} body`,
    Strays: record.strays.map(({ pid, command }) => `${pid} ${command}`).join("\n") || "none",
    "Cleanup errors": cleanupErrors.join("\n") || "none",
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  return h("details", { class: "card facts", open: "" }, h("summary", {}, "Receipt"), h("dl", {}, ...rows));
}
