import { Fault } from "../base/errors.ts";
import { count } from "../base/text.ts";
import { failedCheckpoint } from "../evidence/fold.ts";
import type { ScenarioRecord, Summary, Verdict } from "../evidence/schema.ts";
import { type Outcome, worst } from "../evidence/status.ts";
import { type Invocation, inRunDirectory } from "../runner/command.ts";
import type { Listed } from "../runner/orders.ts";
import { runChild, runSuite, type SuiteOptions, withoutBailed } from "../runner/suite.ts";

type Judgement = { outcome: Outcome } & Pick<Verdict, "verdict" | "detail">;

const firstLine = (record: ScenarioRecord) => record.error?.message.split("\n")[0] ?? record.reason;

/** What one scenario's run without the plugin shows. */
export function judgeControl(
  { withoutPlugin: declared, model }: Pick<Listed, "withoutPlugin" | "model">,
  record: ScenarioRecord,
): Judgement {
  if ((record.status !== "passed" && record.status !== "failed") || record.cleanupErrors.length) {
    return { outcome: "error", verdict: "error", detail: firstLine(record) };
  }
  if (record.startupMs === null || (!model && record.providersDisabled === false)) {
    return { outcome: "error", verdict: "error", detail: "The host was not seen ready with providers disabled." };
  }
  if (record.status === "passed") {
    if (declared === "passes") return { outcome: "passed", verdict: "passes-as-declared" };
    const advice = declared
      ? `It should fail at "${declared.failsAt}".`
      : 'It proves nothing of the plugin. If that is meant, paste  withoutPlugin: "passes"';
    return { outcome: "failed", verdict: "passes", detail: advice };
  }
  // A later checkpoint, as of an afterEach, may miss the plugin too. Nothing else may go wrong.
  const other = record.furtherErrors?.find(({ kind }) => kind !== "checkpoint");
  if (other) return { outcome: "failed", verdict: "fails-elsewhere", detail: other.message.split("\n")[0] };
  const failed = failedCheckpoint(record);
  if (typeof declared !== "object") {
    const paste =
      failed &&
      `Paste  withoutPlugin: { failsAt: ${JSON.stringify(failed.name)}${failed.matcher === "toHaveLines" ? `, received: ${JSON.stringify(failed.received)}` : ""} }`;
    // A host that dies says nothing about what the scenario proves.
    if (record.error?.kind === "host")
      return { outcome: "failed", verdict: "fails-elsewhere", detail: firstLine(record) };
    return { outcome: "passed", verdict: "fails", detail: paste ?? firstLine(record) };
  }
  if (failed?.name !== declared.failsAt) {
    return {
      outcome: "failed",
      verdict: "fails-elsewhere",
      detail: `It should fail at "${declared.failsAt}". ${firstLine(record)}`,
    };
  }
  if (declared.received !== undefined && !Bun.deepEquals(failed.received, declared.received)) {
    return {
      outcome: "failed",
      verdict: "fails-otherwise",
      detail: `It should read ${JSON.stringify(declared.received)}, but read ${JSON.stringify(failed.received)}.`,
    };
  }
  const read = declared.received === undefined ? "" : ` with ${JSON.stringify(failed.received)}`;
  return { outcome: "passed", verdict: "fails-as-declared", detail: `At "${failed.name}"${read}.` };
}

export function control(invocation: Invocation, all: boolean): Promise<Summary> {
  if (!invocation.settings.plugin) throw new Fault("The config has plugin: false, so there is no plugin to leave out.");
  return inRunDirectory("control", invocation, all ? "several" : "one", async (command) => {
    const options: SuiteOptions = {
      plugin: false,
      controlsOnly: !all,
      failureExpected: true,
      stopAfter: command.bail && (({ scenario, record }) => judgeControl(scenario, record).outcome !== "passed"),
    };
    const { results, status } = await (all
      ? runChild(command, "without-plugin", options)
      : runSuite(command, command.top, options));
    const judged = withoutBailed(results).map(({ host, scenario, record }) => ({
      name: scenario.name,
      host,
      ...judgeControl(scenario, record),
    }));
    const bad = judged.filter(({ outcome }) => outcome !== "passed").length;
    return {
      status: status === "error" ? status : worst(judged.map(({ outcome }) => outcome)),
      verdicts: judged.map(({ outcome, ...verdict }) => verdict),
      conclusion: bad
        ? `${bad} of ${count(judged.length, "control")} did not fail as a control must.`
        : "Every control did what it must.",
    };
  });
}
