import { copyFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import type { PackedPlugin } from "../../types/host.js";
import { Fault, messageOf } from "../base/errors.ts";
import { sha256, sha256File } from "../base/files.ts";
import { formatBytes, LIMITS } from "../base/limits.ts";
import { checkManifest } from "./manifest.ts";

async function readEntries(file: string): Promise<{ files: Record<string, string>; manifest: string | undefined }> {
  const { list } = await import("tar");
  const files: Record<string, string> = {};
  let manifest: string | undefined;
  await list({
    file,
    strict: true,
    onReadEntry(entry) {
      if (entry.type !== "File") return;
      // npm drops the first folder, whatever its name.
      const path = posix.normalize(entry.path).replace(/^[^/]*\//, "");
      const chunks: Buffer[] = [];
      entry.on("data", (chunk) => chunks.push(chunk));
      entry.on("end", () => {
        files[path] = sha256(Buffer.concat(chunks));
        if (path === "package.json") manifest = new TextDecoder().decode(Buffer.concat(chunks));
      });
    },
  });
  return { files, manifest };
}

/** Reads a tarball, and copies it under `folder`. A host caches by path, so the copy's path holds its hash. */
export async function adoptTarball(path: string, folder: string): Promise<PackedPlugin> {
  if (!existsSync(path)) throw new Fault(`The tarball ${path} does not exist.`);
  if (statSync(path).size > LIMITS.archive) {
    throw new Fault(`${path} is past the limit of ${formatBytes(LIMITS.archive)} on an archive.`);
  }
  const tarballSha256 = await sha256File(path);
  const tarball = join(folder, tarballSha256.slice(0, 16), "plugin.tgz");
  mkdirSync(join(tarball, ".."), { recursive: true });
  copyFileSync(path, tarball);
  try {
    const { files, manifest } = await readEntries(tarball);
    if (manifest === undefined) throw new Error("it has no package.json");
    return { manifest: checkManifest(JSON.parse(manifest), "its package.json"), tarball, tarballSha256, files };
  } catch (error) {
    throw new Fault(`${path} is not a package's tarball: ${messageOf(error)}`);
  }
}
