import { sha256Integrity } from "../../provision/integrity.ts";
import type { Source } from "../../provision/store.ts";

const INTEGRITY: Record<string, string> = {
  "opencode-linux-x64@1.18.34":
    "sha512-RTAMjCve4euxP2QKLuvRmdoW5J5DQK1DiZqt+7slfixyjAEi79QC2Df2oYKogibaAI4IEU8uzenoJeEl3k+UEw==",
  "opencode-linux-arm64@1.18.34":
    "sha512-ZSjqcH0MEbAzLEmkRC9Aop1PbWZxe2NuKONAE/x8MRQdjKdOepX7M50UpjbsNoiLMkP584Z98Mg4a42fJhouvA==",
  "@opencode/cli-linux-x64-baseline@2.0.15":
    "sha512-ZT9TxDqUAGrjvIcRVXOlx78v+J7pQd7K3WeI94/KYTTjKkgGs7JQyc060VdCML5URIN6rUlWb7midq4EhPX3BQ==",
};

/** GitHub's release assets and their SHA-256, by version and platform. */
const ASSETS: Record<string, [string, string]> = {
  "1.18.34 linux-x64": [
    "opencode-linux-x64-baseline.tar.gz",
    "24b0d458d21ef548b2752166303defcf7f4945b049fb4876ab78dfaf86d81b27",
  ],
  "1.18.34 darwin-arm64": [
    "opencode-darwin-arm64.zip",
    "8522b70f545184b3a8d97c5ca4f814093b2476d72aebfda8c48bcd072ec31d1b",
  ],
};

const PREFIXES = { 1: "opencode-", 2: "@opencode/cli-" };

export const generation = (version: string): 1 | 2 => (Number.parseInt(version, 10) >= 2 ? 2 : 1);

/** A baseline build runs on any x64 processor, so it comes first. */
const builds = (prefix: string, platform: string) =>
  (platform.endsWith("-x64") ? [`${platform}-baseline`, platform] : [platform]).map((build) => prefix + build);

export const packages = (platform: string) => Object.values(PREFIXES).flatMap((prefix) => builds(prefix, platform));

export function sources(version: string, platform: string): Source[] {
  const npm = builds(PREFIXES[generation(version)], platform).map((name) => ({
    package: name,
    integrity: INTEGRITY[`${name}@${version}`],
  }));
  const asset = ASSETS[`${version} ${platform}`];
  if (!asset) return npm;
  const url = `https://github.com/anomalyco/opencode/releases/download/v${version}/${asset[0]}`;
  return [...npm, { url, integrity: sha256Integrity(asset[1]) }];
}
