import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Fault, messageOf } from "../base/errors.ts";
import { writeAtomic } from "../base/files.ts";
import { Stop } from "../base/stop.ts";
import { msSince } from "../base/time.ts";
import { timeoutsOf } from "../config/options.ts";
import { FILES, writeFailure } from "../evidence/files.ts";
import { readJournal } from "../evidence/journal.ts";
import type { ScenarioRecord } from "../evidence/schema.ts";
import { describeExit, Unverified } from "../process/owned.ts";
import { TimedOut } from "../process/run.ts";
import { recordingPath } from "../session/plan.ts";
import { toCast } from "../terminal/cast.ts";
import type { Command } from "./command.ts";
import type { Listed, ScenarioJob } from "./job.ts";
import { spawnWorker, type WorkerEnd } from "./spawn-worker.ts";

/** For a worker's own start, and the saving of evidence. */
const SLACK_MS = 2000;

function withoutResult(
  { result, end }: WorkerEnd<ScenarioRecord>,
  scenarioMs: number,
): Pick<ScenarioRecord, "status" | "error"> {
  const error = "error" in end ? end.error : undefined;
  const inBody = result.startupMs !== null && result.bodyMs === null;
  if (error instanceof TimedOut && inBody) {
    return {
      status: "failed",
      error: {
        kind: "timeout",
        message: `The scenario timed out after ${scenarioMs} ms. Its body never yielded, so its worker was killed.`,
      },
    };
  }
  const message = "exit" in end ? `The worker ${describeExit(end.exit)} and left no result.` : messageOf(error);
  return { status: "error", error: { message: [result.error?.message, message].filter(Boolean).join("\n") } };
}

/** A dead worker saved no evidence, but the driver's recording is still there. */
async function salvage(job: Omit<ScenarioJob, "result">, record: ScenarioRecord): Promise<void> {
  let take = 0;
  while (existsSync(recordingPath(job.plan.folder, take + 1))) take++;
  const recording = recordingPath(job.plan.folder, take);
  const { lastScreen } = await import("../terminal/emulator.ts");
  const screen = existsSync(recording) ? await lastScreen(recording).catch(() => undefined) : undefined;
  writeFailure(job.evidence, record, screen, recording);
  if (screen) writeAtomic(join(job.evidence, FILES.replay), toCast([{ recording, offsetMs: 0 }]));
}

/** One scenario on one host, in a worker of its own. */
export async function runTask(
  command: Command,
  scenario: Listed,
  job: Omit<ScenarioJob, "result">,
): Promise<{ record: ScenarioRecord; output: string }> {
  const { signal, hurry, settings } = command;
  const { scenarioMs, cleanupMs } = timeoutsOf(settings.shared, scenario);
  const started = performance.now();
  try {
    mkdirSync(job.evidence);
  } catch (error) {
    throw new Fault(`Cannot write ${job.evidence}: ${messageOf(error)}`);
  }
  const force = new Stop();
  let askPolitely = () => false;
  const interrupt = () => {
    if (askPolitely()) setTimeout(() => force.abort(signal.reason), cleanupMs + SLACK_MS).unref();
    else force.abort(signal.reason);
  };
  signal.addEventListener("abort", interrupt);
  const ended = await spawnWorker(
    job,
    {
      what: "The scenario's worker",
      cwd: settings.root,
      timeoutMs: scenarioMs + cleanupMs + SLACK_MS,
      signal: AbortSignal.any([force.signal, hurry]),
      started(worker) {
        askPolitely = () => worker.signal("SIGTERM");
      },
    },
    (path) => readJournal(scenario.name, path),
  ).finally(() => signal.removeEventListener("abort", interrupt));

  const record: ScenarioRecord = { ...ended.result, source: scenario.source, durationMs: msSince(started) };
  const error = "error" in ended.end ? ended.end.error : undefined;
  if (record.status === "not-run") {
    Object.assign(record, withoutResult(ended, scenarioMs));
    await salvage(job, record);
  }
  if (error instanceof Unverified) {
    record.cleanupErrors.push(error.message);
    Object.assign(record, { status: "error", error: record.error ?? { message: error.message } });
  }
  if (signal.aborted && record.status === "error") record.error = { message: messageOf(signal.reason) };
  return { record, output: ended.output };
}
