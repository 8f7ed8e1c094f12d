// The process that unpacks one archive: unpacker.ts <tar|zip> <archive> <folder>
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unzipSync } from "fflate";
import { extract, ReadEntry } from "tar";
import { messageOf } from "../base/errors.ts";
import { isInside } from "../base/files.ts";
import { formatBytes, LIMITS } from "../base/limits.ts";

const [format, archive = "", folder = ""] = process.argv.slice(2);
let total = 0;

function refuse(reason: string): never {
  console.error(reason);
  process.exit(1);
}

/** Judges each entry before it is written. */
function check(path: string, size: number, linkTarget?: string): void {
  total += size;
  if (total > LIMITS.unpacked) refuse(`it is past the limit of ${formatBytes(LIMITS.unpacked)} on an unpacked archive`);
  if (!isInside(folder, resolve(folder, path))) refuse(`its entry "${path}" leaves its folder`);
  if (linkTarget && !isInside(folder, linkTarget)) refuse(`its link "${path}" leaves its folder`);
}

function untar(): void {
  extract({
    file: archive,
    cwd: folder,
    sync: true,
    strict: true,
    preserveOwner: false,
    maxReadSize: 1024 * 1024,
    filter(path, entry) {
      if (!(entry instanceof ReadEntry)) return false;
      const base = entry.type === "SymbolicLink" ? resolve(folder, dirname(path)) : folder;
      check(path, entry.size, entry.linkpath ? resolve(base, entry.linkpath) : undefined);
      return true;
    },
  });
}

function unzip(): void {
  const files = unzipSync(readFileSync(archive), {
    filter({ name, originalSize }) {
      check(name, originalSize);
      return !name.endsWith("/");
    },
  });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: 0o755 });
  }
}

try {
  mkdirSync(folder, { recursive: true });
  if (format === "zip") unzip();
  else untar();
} catch (error) {
  refuse(messageOf(error));
}
