import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Host, PackedPlugin } from "../../../types/host.js";
import { notPacked } from "../../plugin/diagnose.ts";
import { tableOf } from "../../plugin/manifest.ts";
import type { HostKind } from "../kind.ts";
import { installFolder, prepare } from "./launch.ts";
import { footer, prompt, transcript } from "./screen.ts";

const PACKAGES = { old: "@mariozechner/pi-coding-agent", current: "@earendil-works/pi-coding-agent" };

function diagnose(plugin: PackedPlugin, error: string): string | undefined {
  const declared = tableOf(plugin.manifest, "pi").extensions;
  const packed = (path: string) =>
    Object.keys(plugin.files).some((file) => path === "." || file === path || file.startsWith(`${path}/`));
  if (!Array.isArray(declared)) {
    return packed("extensions")
      ? undefined
      : 'Its package.json has no "pi": { "extensions": [...] }, so pi finds no extension in it.';
  }
  const paths = declared.map((path) => posix.normalize(String(path)).replace(/\/$/, ""));
  const missing = paths.find((path) => !/[*!]/.test(path) && !packed(path));
  if (missing) return `Its "pi.extensions" names ${notPacked(plugin, missing)}`;
  return /valid factory function/.test(error) ? "Its default export is not a function." : undefined;
}

const host: Host = {
  kind: "pi",
  executable: "pi",
  tools: ["node", "npm"],
  parseVersion: (output) => /^(\d+\.\d+\.\d+\S*)\s*$/m.exec(output)?.[1],
  prepare,
  parts: { prompt, transcript, footer },
  drawsInFrames: true,
  stopSignal: "SIGTERM",
  pastePlaceholder: /\[paste #\d+[^\]]*\]/,
  commandPattern: /^\//,
  model: {
    isTurn: ({ tools }) => tools.length > 0,
    shell: (command) => ({ name: "bash", input: { command } }),
  },
  installFolder: (_, sandbox) => installFolder(sandbox),
  diagnose,
  reservedEnv: /^PI_(OFFLINE|TELEMETRY|CODING_AGENT_DIR)$/,
  leaves: { title: /^π - / },
};

export const pi: HostKind = {
  host,
  pins: { pi: "0.73.1" },
  claims: (manifest) =>
    "pi" in manifest || (Array.isArray(manifest.keywords) && manifest.keywords.includes("pi-package")),
  form: "node-package",
  packages: () => Object.values(PACKAGES),
  sources: (version) => [{ package: Bun.semver.order(version, "0.74.0") < 0 ? PACKAGES.old : PACKAGES.current }],
  lockfile: (version) => [join(import.meta.dir, `${version}.lock.json`)].find((path) => existsSync(path)),
};
