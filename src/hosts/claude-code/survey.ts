import type { HostKind } from "../kind.ts";
import { MANIFEST, MARKETPLACE } from "./manifest.ts";

const STANDARD_LAYOUT = /^((commands|agents)\/[^/]+\.md|skills\/[^/]+\/SKILL\.md|hooks\/hooks\.json)$/;

/** The manifest is optional. But other hosts' packages have such folders too, so without it there must be no package. */
export const claims: HostKind["claims"] = (_, paths) =>
  paths.some((path) => path === MANIFEST || path === MARKETPLACE) ||
  (!paths.includes("package.json") && paths.some((path) => STANDARD_LAYOUT.test(path)));

export const survey: HostKind["survey"] = () => ({ pins: ["claude"], worksIn: "turns" });
