import { join } from "node:path";
import { remove } from "../base/files.ts";
import type { HostEntry } from "../config/host-entry.ts";
import { blankRecord } from "../evidence/journal.ts";
import type { Receipt, ScenarioRecord } from "../evidence/schema.ts";
import { judge, worst } from "../evidence/status.ts";
import type { FoundHost } from "../session/find-host.ts";
import type { SessionPlan } from "../session/plan.ts";
import type { Command } from "./command.ts";
import type { RunDirectory } from "./directory.ts";
import { runTask } from "./run-task.ts";
import type { Task } from "./select.ts";

type Prepared = Omit<SessionPlan, "host" | "options" | "folder">;

interface LaneSetup {
  command: Command;
  directory: RunDirectory;
  entry: HostEntry;
  receipt: Receipt;
  packing: Promise<SessionPlan["plugin"]>;
  planned: Task[];
  skipped: Task[];
}

/** A planned scenario, and its place in the receipt. */
export interface Slot extends Task {
  record: ScenarioRecord;
  lane: Lane;
}

interface SlotOptions {
  updateSnapshots?: boolean;
  failureExpected?: boolean;
  /** A reason not to run it, asked at the last moment. */
  skip(): string | false;
}

/** One host's share of a run. It keeps that host's receipt current. */
export class Lane {
  readonly receipt: Receipt;
  readonly slots: Slot[];
  /** Begun at once, so that hosts download side by side, and while the plugin is packed. */
  readonly found: Promise<FoundHost> | undefined;
  #setup: LaneSetup;
  #left: number;
  #prepared: Promise<Prepared | undefined> | undefined;

  constructor(setup: LaneSetup) {
    const { command, directory, entry, receipt, planned, skipped } = setup;
    const own = (tasks: Task[]) => tasks.filter(({ host }) => host === entry.name);
    const blank = ({ scenario }: Task) => ({ ...blankRecord(scenario.name), source: scenario.source });
    this.#setup = setup;
    this.receipt = receipt;
    this.slots = own(planned).map((task) => ({ ...task, record: blank(task), lane: this }));
    this.#left = this.slots.length;
    receipt.scenarios = [
      ...this.slots.map(({ record }) => record),
      ...own(skipped).map(
        (task): ScenarioRecord => ({
          ...blank(task),
          status: "skipped",
          reason: `it is for ${task.scenario.hosts?.join(", ")}`,
        }),
      ),
    ];
    if (!this.#left) this.#close();
    directory.saveReceipt(receipt);
    if (!this.#left) return;
    // With a driver that is refused, nothing is downloaded.
    this.found = Promise.try(() => command.preparation.driver).then(() => command.preparation.host(entry));
    this.found.catch(() => {});
  }

  /** Gives nothing if the host or the plugin could not be prepared, which the receipt then says. */
  async #prepare(): Promise<Prepared | undefined> {
    const { command, directory, entry, receipt, packing } = this.#setup;
    try {
      const { executable, ...driver } = command.preparation.driver;
      receipt.driver = driver;
      const found = await command.preparation.host(entry);
      Object.assign(receipt.host, found);
      const plugin = await packing;
      receipt.plugin = plugin && {
        name: plugin.manifest.name,
        version: plugin.manifest.version,
        tarballSha256: plugin.tarballSha256,
        files: plugin.files,
      };
      command.emit({ type: "host-ready", receipt });
      const info = { name: entry.name, kind: entry.host.kind, version: found.version };
      const seed = { folder: join(directory.work, entry.name, ".install"), use: true, fill: true };
      return { projectRoot: command.settings.root, info, binary: found.binary, driver: executable, plugin, seed };
    } catch (error) {
      command.signal.throwIfAborted();
      Object.assign(receipt, judge(error));
      command.emit({ type: "host-error", receipt });
      return undefined;
    } finally {
      directory.saveReceipt(receipt);
    }
  }

  async run(slot: Slot, options: SlotOptions): Promise<void> {
    const { command, directory, receipt } = this.#setup;
    this.#prepared ??= this.#prepare();
    const prepared = await this.#prepared;
    command.signal.throwIfAborted();
    if (prepared) {
      const reason = options.skip();
      if (reason) slot.record.reason = reason;
      else await this.#execute(slot, prepared, options);
    } else
      slot.record.reason = receipt.error?.kind
        ? "the plugin did not build"
        : "the host or the plugin could not be prepared";
    if (--this.#left === 0 && !command.signal.aborted) this.#close();
    directory.saveReceipt(receipt);
  }

  async #execute({ host, scenario, record }: Slot, prepared: Prepared, options: SlotOptions): Promise<void> {
    const { command, directory, entry, receipt } = this.#setup;
    const { settings, emit } = command;
    const { name, file } = scenario;
    const [folder, evidence] = [join(directory.work, host, name), join(directory.folder, host, name)];
    emit({ type: "scenario-start", host, name });
    const ended = await runTask(command, scenario, {
      type: "scenario",
      file,
      name,
      evidence,
      plan: { ...prepared, folder },
      shared: settings.shared,
      configFile: settings.shared.setup || !entry.pin ? settings.file : undefined,
      updateSnapshots: !!options.updateSnapshots,
    });
    Object.assign(record, ended.record);
    receipt.strays.push(...record.strays);
    receipt.cleanupErrors.push(...record.cleanupErrors);
    if (record.status === "passed" && !command.keep) remove(folder);
    const withoutPlugin = !!settings.plugin && !prepared.plugin;
    emit({
      type: "scenario-end",
      host,
      record,
      evidence,
      output: ended.output,
      withoutPlugin,
      failureExpected: !!options.failureExpected,
    });
  }

  #close(): void {
    const { receipt } = this;
    if (receipt.status !== "running") return;
    const ran = receipt.scenarios.filter(({ status }) => status !== "not-run");
    receipt.status = worst(ran.map(({ status }) => status));
    const culprit = ran.find(({ status, error }) => error && status === receipt.status);
    if (culprit?.error) receipt.error = { ...culprit.error, message: `${culprit.name}: ${culprit.error.message}` };
  }
}
