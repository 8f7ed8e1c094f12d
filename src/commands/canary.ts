// `canary`: the suite on the newest release of each host's line, and who is to blame if that is red.
import { gt, lt, major } from "semver";
import { Fault } from "../base/errors.ts";
import { firstLine } from "../base/text.ts";
import { resolvePin } from "../config/lockfile.ts";
import type { Summary, Verdict } from "../evidence/schema.ts";
import { type Outcome, worst } from "../evidence/status.ts";
import { releasesOf } from "../prepare/host-versions.ts";
import type { PluginUnderTest } from "../prepare/plan.ts";
import { currentPlatform } from "../provision/platform.ts";
import { type Command, type Invocation, inRunDirectory } from "../runner/command.ts";
import { keyOf } from "../runner/select.ts";
import { isRed, runChild, type SuiteResult, selectScenarios } from "../runner/suite.ts";
import { search } from "./bisect.ts";
import { atRelease, FINDINGS, type Finding, type Pinned, packOnce, whyUnavailable } from "./releases.ts";
import { smokeSettings } from "./smoke.ts";

type Said = { status: Outcome; words: string };

const causeOf = ({ receipts }: SuiteResult) => firstLine(receipts[0]?.error?.message);

/** One host's releases, each of which is tried at most once. */
class Line {
  readonly verdicts: Verdict[] = [];
  #command: Command;
  #entry: Pinned;
  #plugin: PluginUnderTest | null;
  /** The scenarios that failed on the newest. The search runs only those. */
  #failed: Set<string> | undefined;

  constructor(command: Command, entry: Pinned, plugin: PluginUnderTest | null) {
    this.#command = command;
    this.#entry = entry;
    this.#plugin = plugin;
  }

  #judge(version: string, verdict: Finding, detail?: string): Finding {
    this.verdicts.push({ name: version, host: this.#entry.name, verdict, detail });
    this.verdicts.sort((a, b) => Bun.semver.order(a.name, b.name));
    return verdict;
  }

  /** What goes wrong when tuiproof drives a release with nothing of the author's in it. */
  async #bareTrouble(host: Pinned, label: string): Promise<string | undefined> {
    const { settings } = this.#command;
    const { timeouts, tools } = settings.shared;
    const bare = smokeSettings({ ...settings, hosts: [host], plugin: false, shared: { timeouts, tools } });
    const filter = { places: [], grep: undefined, lastFailed: undefined };
    const run = await runChild({ ...this.#command, settings: bare, filter }, `${label}-bare`, {
      plugin: false,
      hosts: [host],
      aim: "release",
    });
    return run.status === "passed" ? undefined : `tuiproof cannot drive it, even with no plugin. ${causeOf(run)}`;
  }

  /** The newest is always tried bare, and any other release only before it is blamed. */
  async #test(version: string, role: "newest" | "pin" | "between"): Promise<Finding> {
    const host = role === "pin" ? this.#entry : atRelease(this.#entry, version);
    const label = `${host.name}-${version}`;
    const missing = await whyUnavailable(this.#command, host);
    if (missing) return this.#judge(version, "unavailable", firstLine(missing.message));
    let trouble = role === "newest" ? await this.#bareTrouble(host, label) : undefined;
    if (trouble) return this.#judge(version, "error", trouble);

    const filter = { ...this.#command.filter, lastFailed: this.#failed ?? this.#command.filter.lastFailed };
    const run = await runChild({ ...this.#command, filter }, label, {
      plugin: async () => this.#plugin,
      hosts: [host],
      stopAfter: (role !== "newest" || this.#command.bail) && isRed,
      aim: "release",
    });
    this.#failed ??= new Set(run.results.filter(({ record }) => record.status === "failed").map(keyOf));
    if (role === "between" && run.status === "failed") trouble = await this.#bareTrouble(host, label);
    return trouble ? this.#judge(version, "error", trouble) : this.#judge(version, FINDINGS[run.status], causeOf(run));
  }

  async follow(): Promise<Said> {
    const { name, pin } = this.#entry;
    const { settings, preparation } = this.#command;
    const pinned = resolvePin(name, pin, settings.root, currentPlatform()).version;
    const releases = await releasesOf(pin.kind, preparation.provisioning.registry);
    const newer = releases.filter((version) => major(version) === major(pinned) && gt(version, pinned));
    const newest = newer.at(-1) ?? pinned;
    const onNewest = await this.#test(newest, "newest");
    if (onNewest === "good") return { status: "passed", words: `the newest release, ${newest}, passes.` };
    if (onNewest !== "bad")
      return { status: "error", words: `nothing is known of the plugin on ${newest}. ${this.verdicts[0]?.detail}` };
    const onPin = newer.length ? await this.#test(pinned, "pin") : "bad";
    if (onPin === "bad")
      return { status: "failed", words: `it fails on the pin, ${pinned}, so no later release is to blame.` };
    if (onPin !== "good") return { status: "error", words: `it fails on ${newest}, and the pin could not be run.` };
    const between = newer.filter((version) => lt(version, newest));
    const [first, ...others] = await search(between, newest, (version) => this.#test(version, "between"));
    if (others.length)
      return {
        status: "failed",
        words: `the first bad release is one of ${[first, ...others].join(", ")}. All but the last could not be run.`,
      };
    for (const verdict of this.verdicts) if (verdict.name === first) verdict.verdict = "first-bad";
    return { status: "failed", words: `the first bad release is ${first}.` };
  }
}

export function canary(invocation: Invocation): Promise<Summary> {
  if (!invocation.hosts.some(({ pin }) => pin)) throw new Fault("canary needs a host that has releases.");
  return inRunDirectory("canary", invocation, "several", async (command) => {
    const { planned, whyEmpty } = await selectScenarios(command, {});
    if (whyEmpty) throw new Fault(whyEmpty);
    const plugin = await packOnce(command);
    const verdicts: Verdict[] = [];
    const said: Said[] = [];
    for (const entry of command.hosts) {
      const { name, pin } = entry;
      if (!pin || !planned.some(({ host }) => host === name)) {
        said.push({
          status: "passed",
          words: `${name} is left out, as it has no ${pin ? "scenario" : "releases"}.`,
        });
        continue;
      }
      const line = new Line(command, { ...entry, pin }, plugin);
      const { status, words } = await line.follow();
      verdicts.push(...line.verdicts);
      said.push({ status, words: `On ${name}, ${words}` });
    }
    if (!verdicts.length) throw new Fault("No scenario is for a host that has releases.");
    return {
      status: worst(said.map(({ status }) => status)),
      verdicts,
      conclusion: said.map(({ words }) => words).join("\n"),
    };
  });
}
