import { join } from "node:path";
import type { PluginConfig } from "../../types/config.js";
import { remove } from "../base/files.ts";
import { Stop } from "../base/stop.ts";
import type { HostEntry } from "../config/host-entry.ts";
import { blankRecord } from "../evidence/journal.ts";
import type { Receipt, ScenarioRecord, Summary } from "../evidence/schema.ts";
import { judge, type Outcome, worst } from "../evidence/status.ts";
import type { SessionPlan } from "../session/plan.ts";
import type { Command } from "./command.ts";
import type { RunDirectory } from "./directory.ts";
import type { Listed } from "./job.ts";
import { listScenarios } from "./list.ts";
import { runTask } from "./run-task.ts";
import { inParallel, longestFirst, readDurations, saveDurations } from "./schedule.ts";
import { select, type Task, taskKey } from "./select.ts";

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

/** One host's share of a run. */
interface Lane {
  entry: HostEntry;
  receipt: Receipt;
  tasksLeft: number;
  /** Gives nothing if the host or the plugin could not be prepared, which the receipt then says. */
  ready: () => Promise<Omit<SessionPlan, "host" | "options" | "folder"> | undefined>;
}

function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}

function laneOf(
  command: Command,
  directory: RunDirectory,
  entry: HostEntry,
  receipt: Receipt,
  packing: Promise<SessionPlan["plugin"]>,
  tasks: number,
): Lane {
  const { preparation, emit, signal, settings } = command;
  const finding = tasks ? Promise.try(() => preparation.driver).then(() => preparation.host(entry)) : undefined;
  finding?.catch(() => {});
  const ready = once(async () => {
    try {
      const { executable, ...driver } = preparation.driver;
      receipt.driver = driver;
      const found = await (finding ?? preparation.host(entry));
      Object.assign(receipt.host, found);
      const plugin = await packing;
      receipt.plugin = plugin && {
        name: plugin.manifest.name,
        version: plugin.manifest.version,
        tarballSha256: plugin.tarballSha256,
        files: plugin.files,
      };
      emit({ type: "host-ready", receipt });
      const info = { name: entry.name, kind: entry.host.kind, version: found.version };
      const seed = { folder: join(directory.work, entry.name, ".install"), use: true, fill: true };
      return { projectRoot: settings.root, info, binary: found.binary, driver: executable, plugin, seed };
    } catch (error) {
      signal.throwIfAborted();
      Object.assign(receipt, judge(error));
      emit({ type: "host-error", receipt });
      return undefined;
    } finally {
      directory.saveReceipt(receipt);
    }
  });
  return { entry, receipt, tasksLeft: tasks, ready };
}

function close(receipt: Receipt): void {
  const ran = receipt.scenarios.filter(({ status }) => status !== "not-run");
  receipt.strays = ran.flatMap(({ strays }) => strays);
  receipt.cleanupErrors = ran.flatMap(({ cleanupErrors }) => cleanupErrors);
  if (receipt.status !== "running") return;
  receipt.status = worst(ran.map(({ status }) => status));
  const culprit = ran.find(({ status, error }) => error && status === receipt.status);
  if (culprit?.error) receipt.error = { ...culprit.error, message: `${culprit.name}: ${culprit.error.message}` };
}

/** One run: lists, packs and provisions, then runs each planned scenario and keeps the receipts current. */
export async function runSuite(command: Command, directory: RunDirectory, options: SuiteOptions): Promise<SuiteResult> {
  const { settings, preparation, emit, signal, jobs } = command;
  const { hosts = command.hosts, shard = null, controlsOnly = false, plugin } = options;
  const abandoned = new Stop();
  const packing =
    typeof plugin === "function" ? plugin() : preparation.pack(plugin, AbortSignal.any([signal, abandoned.signal]));
  const pending: Promise<unknown>[] = [packing.catch(() => {})];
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

    const records = new Map<Task, ScenarioRecord>();
    const lanes = new Map<string, Lane>();
    for (const [index, entry] of hosts.entries()) {
      const receipt = directory.receipts[index] as Receipt;
      const own = (tasks: Task[]) => tasks.filter(({ host }) => host === entry.name);
      const blank = ({ scenario }: Task) => ({ ...blankRecord(scenario.name), source: scenario.source });
      for (const task of own(planned)) records.set(task, blank(task));
      receipt.scenarios = [
        ...own(planned).map((task) => records.get(task) as ScenarioRecord),
        ...own(skipped).map(
          (task): ScenarioRecord => ({
            ...blank(task),
            status: "skipped",
            reason: `it is for ${task.scenario.hosts?.join(", ")}`,
          }),
        ),
      ];
      lanes.set(entry.name, laneOf(command, directory, entry, receipt, packing, own(planned).length));
      if (own(planned).length)
        pending.push(
          Promise.try(() => preparation.driver)
            .then(() => preparation.host(entry))
            .catch(() => {}),
        );
      else close(receipt);
      directory.saveReceipt(receipt);
    }

    const timed = jobs > 1 && command.cache;
    const durations = timed ? readDurations(settings.root) : {};
    let bailed = false;
    await inParallel(longestFirst(planned, durations), jobs, async (task) => {
      const lane = lanes.get(task.host) as Lane;
      const record = records.get(task) as ScenarioRecord;
      const prepared = await lane.ready();
      signal.throwIfAborted();
      if (!prepared)
        record.reason = lane.receipt.error?.kind
          ? "the plugin did not build"
          : "the host or the plugin could not be prepared";
      else if (bailed) record.reason = "an earlier scenario did not pass";
      else {
        const { name, file } = task.scenario;
        const [folder, evidence] = [join(directory.work, task.host, name), join(directory.folder, task.host, name)];
        const configFile = settings.shared.setup || !lane.entry.pin ? settings.file : undefined;
        emit({ type: "scenario-start", host: task.host, name });
        const job = {
          type: "scenario",
          file,
          name,
          evidence,
          plan: { ...prepared, folder },
          shared: settings.shared,
          configFile,
          updateSnapshots: !!options.updateSnapshots,
        } as const;
        const ended = await runTask(command, task.scenario, job);
        Object.assign(record, ended.record);
        durations[taskKey(task)] = record.durationMs;
        if (record.status !== "passed") bailed = !!options.bail;
        else if (!command.keep) remove(folder);
        const withoutPlugin = !!settings.plugin && !prepared.plugin;
        emit({
          type: "scenario-end",
          host: task.host,
          record,
          evidence,
          output: ended.output,
          withoutPlugin,
          failureExpected: !!options.failureExpected,
        });
      }
      if (--lane.tasksLeft === 0 && !signal.aborted) close(lane.receipt);
      directory.saveReceipt(lane.receipt);
    });
    signal.throwIfAborted();
    if (timed) saveDurations(settings.root, durations);
    const results = planned.map((task) => ({
      ...task,
      record: records.get(task) as ScenarioRecord,
      receipt: (lanes.get(task.host) as Lane).receipt,
    }));
    return { status: worst(directory.receipts.map(({ status }) => status)), receipts: directory.receipts, results };
  } finally {
    abandoned.abort(new Error("The run has ended."));
    await Promise.all(pending);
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
