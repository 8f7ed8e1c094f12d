import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Timeouts } from "../../types/config.js";
import { Fault, messageOf } from "../base/errors.ts";
import { writeAtomic } from "../base/files.ts";
import { LineReader } from "../base/line-reader.ts";
import { Stop } from "../base/stop.ts";
import { msSince } from "../base/time.ts";
import type { ScenarioEvent } from "../evidence/events.ts";
import { FILES, recordingPath, writeFailure } from "../evidence/files.ts";
import type { ScenarioRecord } from "../evidence/schema.ts";
import type { Folders } from "../prepare/plan.ts";
import { describeExit, Unverified } from "../process/owned.ts";
import { TimedOut } from "../process/run.ts";
import { toCast } from "../terminal/cast.ts";
import type { ScenarioOrder } from "./orders.ts";
import { WorkerProcess } from "./spawn-worker.ts";

/** For a worker's own start, and the saving of evidence. */
const SLACK_MS = 2000;
const FOLLOW_MS = 50;
/** The most that a timer takes. */
const NEVER_MS = 2 ** 31 - 1;

export interface WorkerOptions {
  timeouts: Timeouts;
  signal: AbortSignal;
  hurry: AbortSignal;
  /** Gets the worker's events as they come, and then the launcher's own. */
  onEvent(event: ScenarioEvent): void;
}

/** A dead worker saved no evidence, but the driver's recording is still there. */
export async function salvage({ sandbox, evidence }: Folders, record: ScenarioRecord): Promise<void> {
  let start = 0;
  while (existsSync(recordingPath(sandbox, start + 1))) start++;
  const path = recordingPath(sandbox, start);
  const { lastScreen } = await import("../terminal/emulator.ts");
  const screen = existsSync(path) ? await lastScreen(path).catch(() => undefined) : undefined;
  writeFailure(evidence, record, screen, path);
  if (screen) writeAtomic(join(evidence, FILES.replay), toCast([{ path, offsetMs: 0 }]));
}

/** One scenario on one host, in a worker of its own. Gives what the author's code printed. */
export async function runWorker(order: ScenarioOrder, options: WorkerOptions): Promise<string> {
  const { timeouts, signal, hurry, onEvent } = options;
  const started = performance.now();
  try {
    mkdirSync(order.folders.evidence);
  } catch (error) {
    throw new Fault(`Cannot write ${order.folders.evidence}: ${messageOf(error)}`);
  }
  using worker = new WorkerProcess();
  const reader = new LineReader(worker.resultFile);
  const force = new Stop();
  const graceMs = timeouts.cleanupMs + SLACK_MS;
  let deadline = started + timeouts.scenarioMs + graceMs;
  const follow = () => {
    for (const line of reader.next()) {
      const event: ScenarioEvent = JSON.parse(line);
      if (event.type === "cleaning-up") deadline = Math.max(deadline, performance.now() + timeouts.stepMs + graceMs);
      onEvent(event);
    }
    if (performance.now() < deadline) return;
    force.abort(new TimedOut(`The scenario's worker did not end within ${Math.round(deadline - started)} ms.`));
  };
  const following = setInterval(() => Promise.try(follow).catch(force.abort), FOLLOW_MS);

  let askPolitely = () => false;
  const interrupt = () => {
    if (askPolitely()) setTimeout(() => force.abort(signal.reason), graceMs).unref();
    else force.abort(signal.reason);
  };
  signal.addEventListener("abort", interrupt);
  const { output, end } = await worker
    .run(order, {
      what: "The scenario's worker",
      cwd: order.prepared.projectRoot,
      timeoutMs: NEVER_MS,
      signal: AbortSignal.any([force.signal, hurry]),
      started(owned) {
        askPolitely = () => owned.signal("SIGTERM");
      },
    })
    .finally(() => {
      clearInterval(following);
      signal.removeEventListener("abort", interrupt);
    });
  follow();

  const error = "error" in end ? end.error : undefined;
  onEvent({
    type: "worker-ended",
    durationMs: msSince(started),
    how: "exit" in end ? `The worker ${describeExit(end.exit)} and left no result.` : messageOf(error),
    timedOutMs: error instanceof TimedOut ? timeouts.scenarioMs : undefined,
  });
  if (error instanceof Unverified) onEvent({ type: "worker-unverified", message: error.message });
  if (signal.aborted) onEvent({ type: "interrupted", message: messageOf(signal.reason) });
  return output;
}
