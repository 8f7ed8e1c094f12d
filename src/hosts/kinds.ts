import type { Manifest } from "../../types/host.js";
import type { HostKind } from "./kind.ts";
import { opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";

export const KINDS = new Map<string, HostKind>([opencode, pi].map((kind) => [kind.host.kind, kind]));

/** Specs by name: the default pins of every host that the package looks made for, or else of the first. */
export function defaultHosts(manifest?: Manifest): Record<string, string> {
  const claiming = [...KINDS.values()].filter((kind) => manifest && kind.claims(manifest));
  const specs = (claiming.length ? claiming : [opencode]).flatMap(({ host, pins }) =>
    Object.entries(pins).map(([name, version]) => [name, `${host.kind}@${version}`]),
  );
  return Object.fromEntries(specs);
}
