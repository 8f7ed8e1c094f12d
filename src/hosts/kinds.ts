import type { Manifest } from "../../types/host.js";
import type { HostKind, PackageSource, Survey } from "./kind.ts";
import { opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";

export const KINDS = new Map<string, HostKind>([opencode, pi].map((kind) => [kind.host.kind, kind]));

/** Every host that the package looks made for, or else the first. */
function claimants(manifest?: Manifest): HostKind[] {
  const claiming = [...KINDS.values()].filter((kind) => manifest && kind.claims(manifest));
  return claiming.length ? claiming : [opencode];
}

const specsOf = ({ host, pins }: HostKind) =>
  Object.entries(pins).map(([name, version]) => [name, `${host.kind}@${version}`] as const);

/** Specs by name: the default pins of those hosts. */
export const defaultHosts = (manifest?: Manifest): Record<string, string> =>
  Object.fromEntries(claimants(manifest).flatMap(specsOf));

/** Only the pins that the source is written for, and where it does its work. */
export function survey(source: PackageSource): { hosts: Record<string, string> } & Omit<Survey, "pins"> {
  const surveys = claimants(source.manifest).map((kind) => ({ specs: specsOf(kind), ...kind.survey(source) }));
  const hosts = surveys.flatMap(({ specs, pins }) => specs.filter(([name]) => pins.includes(name)));
  return {
    hosts: Object.fromEntries(hosts),
    worksIn: surveys[0]?.worksIn ?? "the screen",
    isGuess: surveys.every(({ isGuess }) => isGuess),
  };
}
