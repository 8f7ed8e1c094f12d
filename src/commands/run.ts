import { Fault, messageOf } from "../base/errors.ts";
import { failedCheckpoint } from "../evidence/fold.ts";
import type { ScenarioRecord, Summary, Verdict } from "../evidence/schema.ts";
import { isGood, worst } from "../evidence/status.ts";
import { type Command, type Invocation, inRunDirectory } from "../runner/command.ts";
import type { Conclusion } from "../runner/directory.ts";
import { saveLastFailed } from "../runner/last-failed.ts";
import { keyOf } from "../runner/select.ts";
import {
  isRed,
  type Result,
  runChild,
  runSuite,
  type SuiteOptions,
  type SuiteResult,
  withoutBailed,
} from "../runner/suite.ts";

export interface RunFlags extends Pick<SuiteOptions, "shard" | "updateSnapshots"> {
  noPlugin: boolean;
  repeat: number | undefined;
  coverage?: boolean | undefined;
}

function steadiness(records: ScenarioRecord[]): string {
  const statuses = new Set(records.map(({ status }) => status));
  if (worst([...statuses]) === "error") return "error";
  const [only, other] = statuses;
  return only && !other ? only : "flaky";
}

function causeOf(record: ScenarioRecord): string {
  const failed = failedCheckpoint(record);
  return failed ? `at "${failed.name}"` : (record.error?.kind ?? record.status);
}

/** Each scenario's rate over the repeats, with its failures grouped by checkpoint. */
export function rates(results: Result[]): Verdict[] {
  return [...Map.groupBy(withoutBailed(results), keyOf).values()].map((repeats) => {
    const [{ host, scenario }] = repeats as [Result];
    const records = repeats.map(({ record }) => record);
    const red = records.filter(({ status }) => !isGood(status));
    const detail = [
      `${records.length - red.length}/${records.length} ${scenario.knownBug ? "as declared" : "passed"}`,
      ...[...Map.groupBy(red, causeOf)].map(([cause, alike]) => `${alike.length}× ${cause}`),
    ];
    return { name: scenario.name, host, verdict: steadiness(records), detail: detail.join("; ") };
  });
}

/** Not for a run without the plugin, where what fails is meant to. */
export function remember({ settings, emit }: Command, results: Result[]): void {
  try {
    saveLastFailed(settings, results);
  } catch (error) {
    emit({ type: "warning", message: `--last-failed will not know of this run. ${messageOf(error)}` });
  }
}

async function runOnce(command: Command, options: SuiteOptions): Promise<Conclusion> {
  const { status, results } = await runSuite(command, command.top, options);
  if (!options.controlsOnly) remember(command, results);
  return { status };
}

async function runRepeatedly(command: Command, options: SuiteOptions, repeat: number): Promise<Conclusion> {
  const runs: SuiteResult[] = [];
  for (let round = 1; round <= repeat; round++) {
    const run = await runChild(command, `repeat-${String(round).padStart(String(repeat).length, "0")}`, options);
    runs.push(run);
    if (command.bail && run.status !== "passed") break;
  }
  const results = runs.flatMap((run) => run.results);
  if (!options.controlsOnly) remember(command, results);
  const passed = runs.filter(({ status }) => status === "passed").length;
  return {
    status: worst(runs.map(({ status }) => status)),
    verdicts: rates(results),
    conclusion: `${passed} of ${runs.length} runs passed.`,
  };
}

export function run(invocation: Invocation, { noPlugin, repeat, coverage, ...flags }: RunFlags): Promise<Summary> {
  if (noPlugin && flags.updateSnapshots) throw new Fault("Snapshots are not updated from a run without the plugin.");
  const options: SuiteOptions = {
    ...flags,
    plugin: noPlugin ? false : invocation.settings.plugin,
    controlsOnly: noPlugin,
    stopAfter: invocation.bail && isRed,
  };
  if (noPlugin && coverage) throw new Fault("A run without the plugin has no coverage.");
  return inRunDirectory("run", invocation, repeat ? "several" : "one", async (command) => {
    const counting = coverage ? new (await import("./coverage.ts")).CoverageRun(command) : undefined;
    const all = { ...options, ...counting?.options };
    const conclusion = await (repeat ? runRepeatedly(command, all, repeat) : runOnce(command, all));
    await counting?.save();
    return conclusion;
  });
}
