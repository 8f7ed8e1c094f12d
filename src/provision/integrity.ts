import { hashFile } from "../base/files.ts";

export const sha256Integrity = (hex: string) => `sha256-${Buffer.from(hex, "hex").toString("base64")}`;

/** A file's digest in npm's form, by the algorithm of the digest that it is to be compared with. */
export async function integrityOf(path: string, like: string): Promise<string> {
  const algorithm = like.startsWith("sha256-") ? "sha256" : "sha512";
  return `${algorithm}-${(await hashFile(path, algorithm)).toString("base64")}`;
}

/** The reverse of `sha256Integrity`. */
export const sha256Of = (integrity: string) => Buffer.from(integrity.replace("sha256-", ""), "base64").toString("hex");
