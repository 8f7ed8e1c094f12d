import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Interrupted, messageOf } from "../base/errors.ts";
import { remove, writeJson } from "../base/files.ts";
import { msSince } from "../base/time.ts";
import { type HostEntry, isExact } from "../config/host-entry.ts";
import { RECEIPT_VERSION, type Receipt, SUMMARY_VERSION, type Summary, type Verdict } from "../evidence/schema.ts";
import { EXIT_CODES, judge, type Outcome } from "../evidence/status.ts";
import { currentPlatform } from "../provision/platform.ts";
import type { Emit } from "./events.ts";

export interface Conclusion {
  status: Outcome;
  verdicts?: Verdict[];
  conclusion?: string;
}

const blankReceipt = ({ name, host, pin }: HostEntry): Receipt => ({
  receiptVersion: RECEIPT_VERSION,
  status: "running",
  error: null,
  startedAt: new Date().toISOString(),
  host: {
    name,
    kind: host.kind,
    version: null,
    pin: pin && isExact(pin.wanted) ? pin.wanted : (pin?.spec ?? null),
    binary: null,
    sha256: null,
    source: null,
  },
  platform: currentPlatform(),
  driver: null,
  plugin: null,
  scenarios: [],
  strays: [],
  cleanupErrors: [],
});

/** A run directory while it is written. Its files are valid from the first instant, and say `running` until the end. */
export class RunDirectory {
  readonly summary: Summary;
  readonly receipts: Receipt[];
  readonly work: string;
  #started = performance.now();
  #emit: Emit;

  constructor(
    readonly folder: string,
    command: string,
    hosts: HostEntry[],
    emit: Emit,
    readonly label?: string,
  ) {
    this.#emit = emit;
    this.work = join(folder, "work");
    this.receipts = hosts.map(blankReceipt);
    this.summary = {
      summaryVersion: SUMMARY_VERSION,
      command,
      status: "running",
      exitCode: null,
      error: null,
      conclusion: null,
      durationMs: 0,
      hosts: hosts.map(({ name }) => name),
      shard: null,
      planned: [],
      runs: [],
      verdicts: [],
    };
    mkdirSync(this.work, { recursive: true });
    for (const receipt of this.receipts) {
      mkdirSync(join(folder, receipt.host.name));
      this.saveReceipt(receipt);
    }
    this.saveSummary();
    emit({ type: "begin", folder, label, receipts: this.receipts.map((receipt) => this.#pathOf(receipt)) });
  }

  #pathOf = (receipt: Receipt) => join(this.folder, receipt.host.name, "receipt.json");

  saveReceipt = (receipt: Receipt) => writeJson(this.#pathOf(receipt), receipt);

  saveSummary = () => writeJson(join(this.folder, "summary.json"), this.summary);

  child(label: string, hosts: HostEntry[]): RunDirectory {
    const child = new RunDirectory(join(this.folder, "runs", label), "run", hosts, this.#emit, label);
    this.summary.runs.push(label);
    this.saveSummary();
    return child;
  }

  /** Runs the work, and records how it ended, whatever happens. */
  async complete(work: () => Promise<Conclusion>, signal: AbortSignal, keep: boolean): Promise<void> {
    const { summary } = this;
    const fail = (error: unknown) => {
      const interrupted = error instanceof Interrupted;
      summary.status = interrupted ? "interrupted" : "error";
      summary.exitCode = interrupted ? error.exitCode : EXIT_CODES.error;
      summary.error = judge(error).error;
    };
    try {
      const { status, verdicts = [], conclusion = null } = await work();
      signal.throwIfAborted();
      Object.assign(summary, { status, verdicts, conclusion, exitCode: EXIT_CODES[status] });
      if (status === "passed" && !keep) remove(this.work);
    } catch (error) {
      fail(signal.aborted ? signal.reason : error);
    }
    summary.durationMs = msSince(this.#started);
    const unfinished = this.receipts.filter(({ status }) => status === "running");
    for (const receipt of unfinished) {
      Object.assign(receipt, {
        status: summary.status === "interrupted" ? "interrupted" : "error",
        error: summary.error,
      });
      for (const scenario of receipt.scenarios)
        if (scenario.status === "not-run") scenario.reason ??= "the run ended early";
    }
    for (const save of [...unfinished.map((receipt) => () => this.saveReceipt(receipt)), this.saveSummary]) {
      try {
        save();
      } catch (error) {
        if (summary.error) this.#emit({ type: "warning", message: messageOf(error) });
        else fail(error);
      }
    }
    this.#emit({ type: "end", folder: this.folder, label: this.label, summary, receipts: this.receipts });
  }
}
