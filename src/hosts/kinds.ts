import type { Host, Manifest, PackedPlugin } from "../../types/host.js";
import { Fault } from "../base/errors.ts";
import { claudeCode } from "./claude-code/index.ts";
import { titleOf } from "./defaults.ts";
import type { HostKind, PackageSource, Survey } from "./kind.ts";
import { neovim } from "./neovim/index.ts";
import { opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";

export const KINDS = new Map<string, HostKind>(
  [opencode, pi, neovim, claudeCode].map((kind) => [kind.host.kind, kind]),
);

type Looks = { manifest: Manifest; files: Record<string, unknown> };

/** Every host that the plugin looks made for. npm's hosts go first, since one tarball must do for all. */
export function claimantsOf({ manifest, files }: Looks): HostKind[] {
  const claiming = [...KINDS.values()].filter((kind) => kind.claims(manifest, Object.keys(files)));
  const byNpm = claiming.filter(({ host }) => !host.pack);
  return byNpm.length ? byNpm : claiming;
}

function claimants(plugin?: Looks): HostKind[] {
  const claiming = plugin ? claimantsOf(plugin) : [];
  return claiming.length ? claiming : [opencode];
}

export const identify: NonNullable<HostKind["identify"]> = (read) =>
  Object.assign({}, ...[...KINDS.values()].map((kind) => kind.identify?.(read)));

const specsOf = ({ host, pins }: HostKind) =>
  Object.entries(pins).map(([name, version]) => [name, `${host.kind}@${version}`] as const);

/** Specs by name: the default pins of those hosts. */
export const defaultHosts = (plugin?: Looks): Record<string, string> =>
  Object.fromEntries(claimants(plugin).flatMap(specsOf));

/** Only the pins that the source is written for, and where it does its work. */
export function survey(source: PackageSource): { hosts: Record<string, string> } & Omit<Survey, "pins"> {
  const surveys = claimants(source).map((kind) => ({ specs: specsOf(kind), ...kind.survey(source) }));
  const hosts = surveys.flatMap(({ specs, pins }) => specs.filter(([name]) => pins.includes(name)));
  return {
    hosts: Object.fromEntries(hosts),
    worksIn: surveys[0]?.worksIn ?? "the screen",
    firstBody: surveys[0]?.firstBody,
    isGuess: surveys.every(({ isGuess }) => isGuess),
  };
}

/** A host of the author's own may take anything. */
export function checkInstallable(host: Host, { files, source, manifest }: PackedPlugin): void {
  if (KINDS.get(host.kind)?.host !== host || host.pack || "package.json" in files) return;
  throw new Fault(`${source ?? manifest.name} has no package.json, which a plugin of ${titleOf(host)} needs.`);
}
