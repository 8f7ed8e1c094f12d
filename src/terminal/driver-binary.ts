import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { resolveTerminalControlBinary } from "@kitlangton/terminal-control";
import { Fault, messageOf } from "../base/errors.ts";
import { readJson, sha256 } from "../base/files.ts";

const VERSION = "1.2.1";
const DIGESTS: Record<string, string> = {
  "linux-x64": "24c6507eab6d04a4f6383757f9f9faed4e055d398fab0eacbf528b15715cafcc",
  "linux-arm64": "516f7e675aacbbdb2e2d845fc50d8e1fcf0c9c20d8b956439c38ca7476a6602e",
  "darwin-arm64": "e75631e963ce0f5daa537ad1b8650cfdc7b5944d07ed22763a33ef13b66b9b20",
  "darwin-x64": "dc4ac9978cab584b167e5bd6e9de47c2e026f5825cb56f581995253bcf004a2c",
};

export interface DriverBinary {
  version: string;
  /** The installed file, and its digest. */
  path: string;
  sha256: string;
  /** The private copy that is run. */
  executable: string;
}

const SHT_GNU_VERNEED = 0x6ffffffe;
const VER_FLG_WEAK = 2;

/** Marks one needed symbol version of a 64-bit ELF file as weak, so that the loader goes on without it. */
export function weakenVersion(elf: Buffer, version: string): void {
  const offsetAt = (at: number) => Number(elf.readBigUInt64LE(at));
  const header = (index: number) => offsetAt(0x28) + index * elf.readUInt16LE(0x3a);
  for (let index = 0; index < elf.readUInt16LE(0x3c); index++) {
    if (elf.readUInt32LE(header(index) + 4) !== SHT_GNU_VERNEED) continue;
    const strings = offsetAt(header(elf.readUInt32LE(header(index) + 0x28)) + 0x18);
    let need = offsetAt(header(index) + 0x18);
    for (let needs = elf.readUInt32LE(header(index) + 0x2c); needs > 0; needs--) {
      let aux = need + elf.readUInt32LE(need + 8);
      for (let auxes = elf.readUInt16LE(need + 2); auxes > 0; auxes--) {
        const name = strings + elf.readUInt32LE(aux + 8);
        if (elf.toString("latin1", name, elf.indexOf(0, name)) === version) elf.writeUInt16LE(VER_FLG_WEAK, aux + 4);
        aux += elf.readUInt32LE(aux + 12);
      }
      need += elf.readUInt32LE(need + 12);
    }
  }
}

/** Verifies the installed driver, and puts a copy that runs here into `folder`. */
export function prepareDriver(folder: string): DriverBinary {
  const override = process.env.TERMCTRL_BINARY;
  if (override) throw new Fault(`TERMCTRL_BINARY is set to ${override}, but only the pinned driver is used. Unset it.`);
  const entry = Bun.resolveSync("@kitlangton/terminal-control", import.meta.dir);
  const { version } = readJson(join(dirname(entry), "../package.json")) as { version?: string };
  if (version !== VERSION) throw new Fault(`The driver's SDK is ${version}, but the pin is ${VERSION}. Install again.`);
  let path: string;
  try {
    path = resolveTerminalControlBinary();
  } catch (error) {
    throw new Fault(`The driver is missing: ${messageOf(error)}. Install again, with optional dependencies.`);
  }
  const bytes = readFileSync(path);
  const digest = sha256(bytes);
  if (digest !== DIGESTS[`${process.platform}-${process.arch}`]) {
    throw new Fault(`${path} is not the pinned driver: its SHA-256 is ${digest}. Install again.`);
  }
  // Only two weak symbols need glibc 2.39. Without them the driver runs on 2.34, as in Ubuntu 22.04 and Debian 12.
  if (process.platform === "linux") weakenVersion(bytes, "GLIBC_2.39");
  const executable = join(folder, "termctrl");
  writeFileSync(executable, bytes, { mode: 0o700 });
  return { version, path, sha256: digest, executable };
}
