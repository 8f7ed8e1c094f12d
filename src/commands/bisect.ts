import { gt, lt } from "semver";
import { Fault } from "../base/errors.ts";
import { type HostEntry, isExact } from "../config/host-entry.ts";
import type { Summary, Verdict } from "../evidence/schema.ts";
import { releasesOf } from "../prepare/host-versions.ts";
import { type Invocation, inRunDirectory } from "../runner/command.ts";
import { isRed, runChild } from "../runner/suite.ts";
import { atRelease, FINDINGS, type Finding, packOnce, whyUnavailable } from "./releases.ts";

/** Searches the releases between a good and a bad end. Gives the suspects that are left, oldest first. */
export async function search(
  between: string[],
  bad: string,
  test: (version: string) => Promise<Finding>,
): Promise<string[]> {
  let suspects = [...between, bad];
  const steppedOver = new Set<string>();
  for (;;) {
    const untested = suspects.slice(0, -1).filter((version) => !steppedOver.has(version));
    const version = untested[Math.floor(untested.length / 2)];
    if (!version) return suspects;
    const finding = await test(version);
    const after = suspects.indexOf(version) + 1;
    if (finding === "good") suspects = suspects.slice(after);
    else if (finding === "bad") suspects = suspects.slice(0, after);
    else steppedOver.add(version);
  }
}

/** Of several hosts, the one whose pin has the bad version's major. */
function chooseHost(hosts: HostEntry[], bad: string) {
  const pinned = hosts.flatMap(({ pin, ...entry }) => (pin ? [{ ...entry, pin }] : []));
  const major = (version: string) => /\d+/.exec(version)?.[0];
  const [entry] = pinned.length === 1 ? pinned : pinned.filter(({ pin }) => major(pin.wanted) === major(bad));
  if (!entry)
    throw new Fault(
      `bisect needs one host that has releases. Name one of: ${pinned.map(({ name }) => name).join(", ") || "none in this config"}.`,
    );
  return entry;
}

export function bisect(invocation: Invocation, good: string, bad: string): Promise<Summary> {
  if (!isExact(good) || !isExact(bad) || !lt(good, bad))
    throw new Fault("--good and --bad must be exact versions, and --good the older.");
  const entry = chooseHost(invocation.hosts, bad);
  return inRunDirectory("bisect", invocation, "several", async (command) => {
    const { preparation } = command;
    const packed = await packOnce(command);
    const verdicts: Verdict[] = [];
    const test = async (version: string): Promise<Finding> => {
      const host = atRelease(entry, version);
      const missing = await whyUnavailable(command, host);
      const result = missing
        ? undefined
        : await runChild(command, version, {
            plugin: async () => packed,
            hosts: [host],
            stopAfter: isRed,
            aim: "release",
          });
      const verdict = result ? FINDINGS[result.status] : "unavailable";
      verdicts.push({
        name: version,
        host: entry.name,
        verdict,
        detail: (missing ?? result?.receipts[0]?.error)?.message.split("\n")[0],
      });
      verdicts.sort((a, b) => Bun.semver.order(a.name, b.name));
      return verdict;
    };
    for (const [version, expected] of [
      [good, "good"],
      [bad, "bad"],
    ] as const) {
      const finding = await test(version);
      if (finding === expected) continue;
      const known = finding === "good" || finding === "bad";
      return {
        status: known ? "failed" : "error",
        verdicts,
        conclusion: `--${expected} ${version} is not confirmed: it is ${finding === "error" ? "in error" : finding}.`,
      };
    }
    const releases = await releasesOf(entry.pin.kind, preparation.provisioning.registry);
    const suspects = await search(
      releases.filter((version) => gt(version, good) && lt(version, bad)),
      bad,
      test,
    );
    if (suspects.length > 1) {
      return {
        status: "failed",
        verdicts,
        conclusion: `That leaves a range: the first bad release is one of ${suspects.join(", ")}. All but the last could not be run.`,
      };
    }
    const named = verdicts.map((verdict) =>
      verdict.name === suspects[0] ? { ...verdict, verdict: "first-bad" } : verdict,
    );
    return { status: "passed", verdicts: named, conclusion: `The first bad release is ${suspects[0]}.` };
  });
}
