import { join } from "node:path";
import { remove } from "../base/files.ts";
import type { HostEntry } from "../config/host-entry.ts";
import { timeoutsOf } from "../config/options.ts";
import type { Identity, ScenarioEvent } from "../evidence/events.ts";
import { foldScenario } from "../evidence/fold.ts";
import type { ScenarioRecord } from "../evidence/schema.ts";
import { BAILED, isGood, problemOf } from "../evidence/status.ts";
import type { PluginUnderTest, Prepared } from "../prepare/plan.ts";
import type { Command } from "./command.ts";
import type { ReceiptFile, RunDirectory } from "./directory.ts";
import type { Aim } from "./events.ts";
import type { Listed, ScenarioOrder } from "./orders.ts";
import { runWorker, salvage } from "./run-worker.ts";
import type { Selection } from "./select.ts";

export interface HostRunOptions {
  command: Command;
  directory: RunDirectory;
  entry: HostEntry;
  packing: Promise<PluginUnderTest | null>;
  selection: Selection;
  /** The config has a plugin, and this run leaves it out. */
  withoutPlugin: boolean;
  updateSnapshots: boolean;
  aim: Aim | undefined;
  /** Whether the run has stopped at a failure. It is asked at the last moment. */
  bailed(): boolean;
}

/** One host's share of a run. It tells that host's receipt what happens. */
export class HostRun {
  /** Begun at once, so that hosts download side by side, and while the plugin is packed. */
  readonly finding: Promise<unknown> | undefined;
  #options: HostRunOptions;
  #file: ReceiptFile;
  #left: number;
  #prepared: Promise<Prepared | { reason: string }> | undefined;

  constructor(options: HostRunOptions) {
    const { command, directory, entry, selection } = options;
    const file = directory.files.get(entry.name) as ReceiptFile;
    const planned = selection.planned.filter(({ host }) => host === entry.name);
    const skipped = selection.skipped.filter(({ host }) => host === entry.name);
    this.#options = options;
    this.#file = file;
    this.#left = planned.length;
    for (const { scenario } of planned) file.add({ type: "planned", scenario: this.#identityOf(scenario) });
    for (const { scenario, reason } of skipped) file.add({ type: "skipped", scenario, reason });
    if (!planned.length) file.add({ type: "finished" });
    file.save();
    if (!planned.length) return;
    // With a driver that is refused, nothing is downloaded.
    this.finding = Promise.try(() => command.preparation.driver)
      .then(() => command.preparation.host(entry))
      .catch(() => {});
  }

  #identityOf({ name, folder, source, knownBug }: Listed): Identity {
    const { command, withoutPlugin, aim } = this.#options;
    // A known bug is the plugin's, and a warning must not pass for the failure that a gate hopes for.
    return { name, folder, source, knownBug: withoutPlugin ? undefined : knownBug, strict: command.strict && !aim };
  }

  async #prepare(): Promise<Prepared | { reason: string }> {
    const { command, entry, packing } = this.#options;
    const { preparation } = command;
    const file = this.#file;
    try {
      const { executable: _, ...driver } = preparation.driver;
      file.add({ type: "driver-verified", driver });
      file.add({ type: "host-found", found: await preparation.host(entry) });
      const prepared = await preparation.prepared(entry, packing);
      if (prepared.plugin) {
        const { manifest, tarballSha256, files } = prepared.plugin;
        const plugin = { name: manifest.name, version: manifest.version, tarballSha256, files };
        file.add({ type: "plugin-packed", plugin });
      }
      command.emit({ type: "host-ready", receipt: file.receipt });
      return prepared;
    } catch (error) {
      command.signal.throwIfAborted();
      const problem = problemOf(error);
      file.add({ type: "not-prepared", problem });
      command.emit({ type: "host-error", receipt: file.receipt });
      return { reason: problem.kind ? "the plugin did not build" : "the host or the plugin could not be prepared" };
    } finally {
      file.save();
    }
  }

  async #readiness(): Promise<Prepared | { reason: string }> {
    const { command, bailed } = this.#options;
    if (bailed()) return { reason: BAILED };
    this.#prepared ??= this.#prepare();
    const prepared = await this.#prepared;
    command.signal.throwIfAborted();
    return bailed() && !("reason" in prepared) ? { reason: BAILED } : prepared;
  }

  async run(scenario: Listed): Promise<ScenarioRecord> {
    const file = this.#file;
    const prepared = await this.#readiness();
    let record: ScenarioRecord;
    if ("reason" in prepared) {
      file.add({ type: "passed-over", name: scenario.name, reason: prepared.reason });
      record = { ...foldScenario(scenario, []), reason: prepared.reason };
    } else record = await this.#runInWorker(scenario, prepared);
    this.#left--;
    if (!this.#left && !this.#options.command.signal.aborted) file.add({ type: "finished" });
    file.save();
    return record;
  }

  #orderOf(scenario: Listed, prepared: Prepared): ScenarioOrder {
    const { command, directory, entry, updateSnapshots } = this.#options;
    const { shared, file } = command.settings;
    return {
      type: "scenario",
      file: scenario.file,
      identity: this.#identityOf(scenario),
      prepared,
      folders: {
        sandbox: join(directory.work, entry.name, scenario.folder),
        evidence: join(directory.folder, entry.name, scenario.folder),
        install: join(directory.work, entry.name, ".install"),
        snapshots: join(directory.work, entry.name, ".snapshots"),
      },
      shared,
      configFile: shared.setup || shared.routes || !entry.pin ? file : undefined,
      updateSnapshots,
    };
  }

  async #runInWorker(scenario: Listed, prepared: Prepared): Promise<ScenarioRecord> {
    const { command, entry, withoutPlugin, aim } = this.#options;
    const { settings, emit, signal, hurry } = command;
    const order = this.#orderOf(scenario, prepared);
    const [host, name] = [entry.name, scenario.name];
    const events: ScenarioEvent[] = [];
    const onEvent = (event: ScenarioEvent) => {
      events.push(event);
      this.#file.add({ type: "scenario", name, event });
      emit({ type: "scenario-event", host, name, event });
    };
    emit({ type: "scenario-start", host, name });
    const output = await runWorker(order, { timeouts: timeoutsOf(settings.shared, scenario), signal, hurry, onEvent });
    const record = foldScenario(order.identity, events);
    if (!events.some(({ type }) => type === "ended")) await salvage(order.folders, record);
    if (isGood(record.status) && !command.keep) remove(order.folders.sandbox);
    const { evidence } = order.folders;
    emit({ type: "scenario-end", host, record, evidence, output, withoutPlugin, aim });
    return record;
  }
}
