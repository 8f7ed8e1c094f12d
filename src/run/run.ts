import { Fault } from "../base/errors.ts";
import type { Summary, Verdict } from "../evidence/schema.ts";
import { worst } from "../evidence/status.ts";
import { conduct, type Invocation } from "./command.ts";
import { runChild, runSuite, type SuiteOptions, type SuiteResult } from "./suite.ts";

export interface RunFlags extends Pick<SuiteOptions, "shard" | "updateSnapshots"> {
  noPlugin: boolean;
  repeat: number | undefined;
}

/** Each scenario's rate over the repeats, with its failures grouped by checkpoint. */
export function rates(runs: Pick<SuiteResult, "results">[]): Verdict[] {
  const byScenario = Map.groupBy(
    runs.flatMap(({ results }) => results),
    ({ host, scenario }) => `${host}/${scenario.name}`,
  );
  return [...byScenario].map(([key, results]) => {
    const [host, name = ""] = key.split("/");
    const red = results.map(({ record }) => record).filter(({ status }) => status !== "passed");
    const causes = Map.groupBy(red, ({ status, error, checkpoints }) => {
      const failed = checkpoints.find((checkpoint) => checkpoint.status === "failed");
      return status === "failed" && failed ? `at "${failed.name}"` : (error?.kind ?? status);
    });
    const verdict = red.some(({ status }) => status !== "failed")
      ? "error"
      : !red.length
        ? "passed"
        : red.length === results.length
          ? "failed"
          : "flaky";
    const detail = [
      `${results.length - red.length}/${results.length} passed`,
      ...[...causes].map(([cause, records]) => `${records.length}× ${cause}`),
    ];
    return { name, host, verdict, detail: detail.join("; ") };
  });
}

export function run(invocation: Invocation, { noPlugin, repeat, ...flags }: RunFlags): Promise<Summary> {
  if (noPlugin && flags.updateSnapshots) throw new Fault("Snapshots are not updated from a run without the plugin.");
  const options: SuiteOptions = {
    ...flags,
    plugin: noPlugin ? false : invocation.settings.plugin,
    controlsOnly: noPlugin,
  };
  if (!repeat)
    return conduct("run", invocation, "one", async (command) => ({
      status: (await runSuite(command, command.top, options)).status,
    }));
  return conduct("run", invocation, "several", async (command) => {
    command.top.summary.shard = flags.shard ?? null;
    const runs: SuiteResult[] = [];
    for (let round = 1; round <= repeat; round++) {
      runs.push(await runChild(command, `repeat-${String(round).padStart(String(repeat).length, "0")}`, options));
    }
    const passed = runs.filter(({ status }) => status === "passed").length;
    return {
      status: worst(runs.map(({ status }) => status)),
      verdicts: rates(runs),
      conclusion: `${passed} of ${repeat} runs passed.`,
    };
  });
}
