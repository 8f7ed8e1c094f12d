import { join } from "node:path";
import { Fault } from "../base/errors.ts";
import { listFiles } from "../base/files.ts";
import { nameFrom } from "../plugin/git-pack.ts";
import { hasManifest, readManifest } from "../plugin/manifest.ts";
import type { PackageSource } from "./kind.ts";
import { claimantsOf, KINDS } from "./kinds.ts";

/** Deep enough for any host to know its own, and shallow enough for a folder that is no plugin's. */
const DEEPEST = 5;

/** A plugin as it lies in its folder, for telling which hosts it is made for. */
export function readSource(root: string): PackageSource {
  const enters = (folder: string) =>
    !/(^|\/)(node_modules|\.git)$|\/\.[^/]+$|^\.[^/]+\//.test(folder) && folder.split("/").length < DEEPEST;
  const files = Object.fromEntries(listFiles(root, enters).map((path) => [path, join(root, path)]));
  const plain = { manifest: { name: nameFrom(root), version: "unversioned" }, files };
  const comesByGit = claimantsOf(plain).some(({ host }) => host.pack);
  if (!comesByGit && !hasManifest(root)) {
    const titles = [...KINDS.values()].flatMap(({ host }) => (host.pack ? (host.title ?? host.kind) : []));
    throw new Fault(`${root} has no package.json, and is not laid out as a plugin of ${titles.join(" or ")}.`);
  }
  try {
    return { manifest: readManifest(root), files };
  } catch (error) {
    // Beside such a plugin, a package.json needs no name or version.
    if (comesByGit) return plain;
    throw error;
  }
}
