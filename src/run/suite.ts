import type { PluginConfig } from "../../types/config.js";
import { Stop } from "../base/stop.ts";
import type { HostEntry } from "../config/host-entry.ts";
import type { Receipt, ScenarioRecord, Summary } from "../evidence/schema.ts";
import { type Outcome, worst } from "../evidence/status.ts";
import type { SessionPlan } from "../session/plan.ts";
import type { Command } from "./command.ts";
import type { RunDirectory } from "./directory.ts";
import type { Listed } from "./job.ts";
import { Lane } from "./lane.ts";
import { listScenarios } from "./list.ts";
import { inParallel, longestFirst, readDurations, saveDurations } from "./schedule.ts";
import { select, taskKey } from "./select.ts";

export interface SuiteOptions {
  /** What to pack; a function packs by itself. */
  plugin: PluginConfig | false | (() => Promise<SessionPlan["plugin"]>);
  hosts?: HostEntry[];
  /** Runs without the plugin, and only the scenarios that declare how they then fail. */
  controlsOnly?: boolean;
  shard?: Summary["shard"];
  updateSnapshots?: boolean;
  /** Stops at the first scenario that does not pass. */
  bail?: boolean;
  /** A failure is what the command hopes for, so it needs no explaining. */
  failureExpected?: boolean;
}

export interface SuiteResult {
  status: Outcome;
  receipts: Receipt[];
  /** Each planned scenario, with what came of it. */
  results: { host: string; scenario: Listed; record: ScenarioRecord; receipt: Receipt }[];
}

/** One run: lists, packs and provisions, then runs each planned scenario and keeps the receipts current. */
export async function runSuite(command: Command, directory: RunDirectory, options: SuiteOptions): Promise<SuiteResult> {
  const { settings, preparation, emit, signal, jobs } = command;
  const { hosts = command.hosts, shard = null, controlsOnly = false, plugin } = options;
  const abandoned = new Stop();
  const packing =
    typeof plugin === "function" ? plugin() : preparation.pack(plugin, AbortSignal.any([signal, abandoned.signal]));
  const packed = packing.catch(() => {});
  let lanes: Lane[] = [];
  try {
    const scenarios = await listScenarios(settings, signal);
    const { planned, skipped, leftOut } = select(
      scenarios,
      hosts.map(({ name }) => name),
      { grep: command.grep, shard, controlsOnly },
    );
    if (leftOut.length) emit({ type: "left-out", reasons: leftOut });
    Object.assign(directory.summary, {
      shard,
      planned: planned.map(({ host, scenario }) => ({ host, scenario: scenario.name })),
    });
    directory.saveSummary();

    lanes = directory.receipts.map(
      (receipt, index) =>
        new Lane({ command, directory, receipt, entry: hosts[index] as HostEntry, packing, planned, skipped }),
    );
    const slots = lanes.flatMap((lane) => lane.slots);
    const timed = jobs > 1 && command.cache;
    const durations = timed ? readDurations(settings.root) : {};
    let bailed = false;
    await inParallel(longestFirst(slots, durations), jobs, async (slot) => {
      await slot.lane.run(slot, { ...options, skip: () => bailed && "an earlier scenario did not pass" });
      bailed ||= !!options.bail && slot.record.status !== "passed";
      durations[taskKey(slot)] = slot.record.durationMs;
    });
    signal.throwIfAborted();
    if (timed) saveDurations(settings.root, durations);
    const results = slots.map(({ lane, ...slot }) => ({ ...slot, receipt: lane.receipt }));
    return { status: worst(directory.receipts.map(({ status }) => status)), receipts: directory.receipts, results };
  } finally {
    abandoned.abort(new Error("The run has ended."));
    // Nothing that was begun may outlive the run.
    await Promise.all([packed, ...lanes.map((lane) => lane.found?.catch(() => {}))]);
  }
}

/** A run of its own under `runs/`. It throws if that run could not even be planned. */
export async function runChild(command: Command, label: string, options: SuiteOptions): Promise<SuiteResult> {
  const directory = command.top.child(label, options.hosts ?? command.hosts);
  const running = runSuite(command, directory, options);
  await directory.complete(async () => ({ status: (await running).status }), command.signal, command.keep);
  const result = await running;
  if (!command.top.summary.planned.length) command.top.summary.planned = directory.summary.planned;
  return directory.summary.status === "error" ? { ...result, status: "error" } : result;
}
