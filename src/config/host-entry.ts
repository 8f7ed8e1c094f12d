import type { HostConfig } from "../../types/config.js";
import type { Host } from "../../types/host.js";
import { Fault } from "../base/errors.ts";
import { didYouMean, firstDuplicate, NAME, NAME_RULE } from "../base/names.ts";
import type { HostKind } from "../hosts/kind.ts";
import { defaultHosts, KINDS } from "../hosts/kinds.ts";
import { programHost } from "../hosts/program/index.ts";
import { sha256Integrity } from "../provision/integrity.ts";
import type { Source } from "../provision/store.ts";

export interface Pin {
  kind: HostKind;
  spec: string;
  /** An exact version, a range or a tag. */
  wanted: string;
  /** An archive that the config names, in place of the kind's sources. */
  source?: Source;
}

/** One of the config's `hosts`. A program or a custom host has no pin. */
export interface HostEntry {
  name: string;
  host: Host;
  pin?: Pin;
  /** For a version other than the one that an override was meant for. */
  ignoreOverride?: boolean;
}

/** Names that a run directory has other uses for. */
const TAKEN = /^(work|runs|summary\.json|run\.log|report\.html|junit\.xml)$/i;

export const isExact = (version: string) => /^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version);

export function parseSpec(spec: string): Pin {
  const [, name = spec, wanted] = /^([^@]+)@(.+)$/.exec(spec.trim()) ?? [];
  const kind = KINDS.get(name);
  const example = Object.values(defaultHosts())[0];
  if (!kind)
    throw new Fault(
      `"${spec}" names no known kind of host.${didYouMean(name, [...KINDS.keys()])} A spec is like ${example}.`,
    );
  if (!wanted) throw new Fault(`"${spec}" has no version. A spec is like ${example}.`);
  return { kind, spec, wanted };
}

function entryOf(name: string, config: HostConfig): HostEntry {
  if (!NAME.test(name)) throw new Fault(`The host name "${name}" ${NAME_RULE}.`);
  if (TAKEN.test(name)) throw new Fault(`The host name "${name}" is taken by a file of the run directory.`);
  if (typeof config === "object" && "prepare" in config) return { name, host: config };
  if (typeof config === "object" && "command" in config) return { name, host: programHost(config) };
  const { spec, url, sha256 } = typeof config === "string" ? { spec: config } : config;
  const pin = parseSpec(spec);
  if (url && sha256) {
    if (!isExact(pin.wanted) || pin.kind.form === "node-package")
      throw new Fault(
        `hosts.${name}: a url needs an exact version of a host that is one executable, or comes as an archive.`,
      );
    pin.source = { url, integrity: sha256Integrity(sha256) };
  }
  return { name, host: pin.kind.host, pin };
}

export function hostEntries(hosts: Record<string, HostConfig>): HostEntry[] {
  const duplicate = firstDuplicate(Object.keys(hosts));
  if (duplicate) throw new Fault(`Two hosts are named "${duplicate}", ignoring case.`);
  if (!Object.keys(hosts).length) throw new Fault("The config's hosts are empty.");
  return Object.entries(hosts).map(([name, config]) => entryOf(name, config));
}

/** The named hosts in the config's order, or all of them. */
export function selectHosts(entries: HostEntry[], names: string[]): HostEntry[] {
  const known = entries.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Fault(`Unknown host "${unknown}".${didYouMean(unknown, known)} The config has ${known.join(", ")}.`);
  return entries.filter(({ name }) => !names.length || names.includes(name));
}
