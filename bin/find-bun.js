import { createRequire } from "node:module";

/** @type {Record<string, string>} */
const PACKAGES = {
  "linux-x64": "@oven/bun-linux-x64-baseline",
  "linux-arm64": "@oven/bun-linux-aarch64",
  "darwin-x64": "@oven/bun-darwin-x64-baseline",
  "darwin-arm64": "@oven/bun-darwin-aarch64",
};

/** The path of the pinned Bun. */
export function findBun() {
  if (process.platform === "win32") throw new Error("Windows is not supported. Run tuiproof under WSL.");
  const platform = `${process.platform}-${process.arch}`;
  const name = PACKAGES[platform];
  if (!name) throw new Error(`There is no Bun for ${platform}. tuiproof runs on ${Object.keys(PACKAGES).join(", ")}.`);
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/bun`);
  } catch {
    throw new Error(`${name} is not installed. Install again, with optional dependencies.`);
  }
}
