import type { ScenarioBody } from "../../types/index.js";
import { Failure, Fault, Interrupted, messageOf } from "../base/errors.ts";
import { Stop } from "../base/stop.ts";
import { abortable, msSince, until } from "../base/time.ts";
import { judge } from "../evidence/status.ts";
import { WINDOW_MS } from "../terminal/settle.ts";
import { HostApp } from "./app.ts";
import { conclude, type Result } from "./conclude.ts";
import type { Execution } from "./execution.ts";
import { sourceOf } from "./source.ts";

async function checkHostAnswers({ session, setup, recheck, timeouts, stop }: Execution): Promise<void> {
  const { terminal, input } = session.running;
  const watch = (ms: number) => until(() => terminal.state !== "running", ms, stop.signal);
  // No checkpoint has seen what the last input did, and it may have ended the host.
  if (!recheck) await watch(WINDOW_MS);
  await terminal.assertAlive();
  // A host that has given up its fence is most often on its way out.
  if (!(await input.ping()) && setup.plan.host.fence) await watch(timeouts.stepMs);
  await terminal.assertAlive();
}

/** What must hold once the body has returned, for a scenario and for `launch()` alike. */
export async function closingChecks(execution: Execution): Promise<void> {
  const { model, stop, timeouts } = execution;
  await execution.recheck?.();
  if (!execution.exitAwaited) {
    if (model)
      await until(() => !model.unused() || execution.terminal.exit !== undefined, timeouts.stepMs, stop.signal);
    await checkHostAnswers(execution);
  }
  stop.signal.throwIfAborted();
  const unused = model?.unused();
  if (unused) throw unused;
}

async function play(execution: Execution, body: ScenarioBody): Promise<void> {
  const { journal } = execution.setup;
  const started = performance.now();
  try {
    await abortable(Promise.try(body, new HostApp(execution)), execution.stop.signal);
  } catch (error) {
    if (error instanceof Failure || error instanceof Fault || error instanceof Interrupted) throw error;
    execution.lastSource = sourceOf(error instanceof Error ? error.stack : "") ?? execution.lastSource;
    throw new Failure("body", `The body threw: ${messageOf(error).trim()}`);
  } finally {
    journal.set({ bodyMs: msSince(started) });
  }
  const { unawaited } = execution.steps;
  if (unawaited) {
    execution.failure = undefined;
    execution.lastSource = unawaited.source;
    throw new Fault(`${unawaited.label} was not awaited.`);
  }
  if (execution.failure) throw execution.failure.error;
  const { checkpoints } = journal.record;
  if (!checkpoints.length) throw new Fault("The scenario has no checkpoint, so it proves nothing.");
  await closingChecks(execution);
  if (checkpoints.every(({ alreadyTrue }) => alreadyTrue)) {
    journal.warn(
      "Every checkpoint was already true before the inputs that precede it, so the scenario may prove nothing.",
    );
  }
}

/** Runs one scenario from start-up to cleanup, into its journal. */
export async function perform(execution: Execution, body: ScenarioBody): Promise<void> {
  const { journal } = execution.setup;
  const { scenarioMs } = execution.timeouts;
  const started = performance.now();
  const timer = setTimeout(() => {
    const ready = journal.record.startupMs !== null;
    execution.stop.abort(
      ready
        ? new Failure("timeout", `The scenario timed out after ${scenarioMs} ms.`)
        : new Fault(`The host was not ready within the scenario's ${scenarioMs} ms.`),
    );
  }, scenarioMs);
  let result: Result = { status: "passed", error: null };
  try {
    await execution.start();
    journal.set({ startupMs: msSince(started) });
    await play(execution, body);
  } catch (thrown) {
    // A failed checkpoint is the cause of what the body threw after catching it.
    const first = thrown instanceof Failure ? execution.failure : undefined;
    const { status, error } = judge(first?.error ?? thrown);
    result = { status, error: { ...error, source: first?.source ?? execution.lastSource } };
  }
  clearTimeout(timer);
  await conclude(execution, result, new Stop().signal);
}
