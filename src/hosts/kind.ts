import type { Host, HostContext, Manifest } from "../../types/host.js";
import type { Source } from "../provision/store.ts";

/** A package as it lies in its folder, built or not. */
export interface PackageSource {
  manifest: Manifest;
  /** The whole path of each file, by its path in the package. */
  files: Record<string, string>;
}

export interface Survey {
  /** The names of the pins that it is made for. */
  pins: string[];
  worksIn: "turns" | "the screen";
  /** Nothing in it was seen to be a plugin of this host's. */
  isGuess?: boolean;
}

/** A host that tuiproof can provision. */
export interface HostKind {
  host: Host;
  /** The default versions, by the name that `init` and `smoke` give each. */
  pins: Record<string, string>;
  /** Whether a package looks like a plugin of this host. */
  claims(manifest: Manifest): boolean;
  /** What `init` can tell from a package's source. */
  survey(source: PackageSource): Survey;
  /**
   * For a host that reads the tarball only once it has booted, and so can boot ahead. It gives what its `prepare` makes of
   * the plugin's files.
   */
  outline?(plugin: HostContext["plugins"][number], version: string): unknown;
  /** One executable in an archive, or a Node package with dependencies. */
  form: "binary" | "node-package";
  /** The npm packages that hold its releases on a platform. */
  packages(platform: string): string[];
  /** Where one release can be had, best first. */
  sources(version: string, platform: string): Source[];
  /** A built-in lock of a Node package's tree. */
  lockfile?(version: string): string | undefined;
}
