import { existsSync } from "node:fs";

export const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64"];

export function currentPlatform(): string {
  const loader = process.arch === "x64" ? "/lib64/ld-linux-x86-64.so.2" : "/lib/ld-linux-aarch64.so.1";
  const musl = process.platform === "linux" && !existsSync(loader);
  return `${process.platform}-${process.arch}${musl ? "-musl" : ""}`;
}
