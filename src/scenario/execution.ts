import type { Screen } from "../../types/screen.js";
import { Fault } from "../base/errors.ts";
import { Stop } from "../base/stop.ts";
import { clip } from "../base/text.ts";
import { within } from "../base/time.ts";
import type { Journal } from "../evidence/journal.ts";
import type { SourceLine, StepRecord } from "../evidence/schema.ts";
import type { ScriptedModel } from "../model/server.ts";
import type { SessionPlan } from "../session/plan.ts";
import { Session } from "../session/session.ts";
import { live } from "./live.ts";
import { sourceOf } from "./source.ts";
import { Steps } from "./steps.ts";

const SCREENS_KEPT = 16;

export interface ExecutionSetup {
  plan: SessionPlan;
  journal: Journal;
  /** The scenario's folder in the run directory. */
  evidence: string;
  updateSnapshots: boolean;
}

/** One scenario while it runs: its session, and what its steps share. */
export class Execution {
  /** Aborted, with the reason, when the scenario cannot go on. */
  readonly stop = new Stop();
  readonly steps = new Steps();
  readonly session: Session;
  model: ScriptedModel | undefined;
  exitAwaited = false;
  /** The screen before each of the inputs that precede the next checkpoint. */
  screensBefore: Screen[] = [];
  /** Checks the last checkpoint again. Input takes it away. */
  recheck: (() => Promise<void>) | undefined;
  /** The first checkpoint that failed. Catching its error does not undo it. */
  failure: { error: unknown; source: SourceLine | undefined } | undefined;
  /** The line of the latest step. */
  lastSource: SourceLine | undefined;
  checkpointsBegun = 0;
  #inputs: Promise<unknown> = Promise.resolve();
  #previous: "checkpoint" | "input" | "raw" = "checkpoint";

  constructor(readonly setup: ExecutionSetup) {
    this.session = new Session(setup.plan, setup.journal, this.stop);
  }

  get timeouts() {
    return this.setup.plan.options.timeouts;
  }

  get terminal() {
    return this.session.running.terminal;
  }

  get screen(): Screen {
    return this.terminal.emulator.screen;
  }

  async start(): Promise<void> {
    live.push(this);
    if (this.setup.plan.options.model) await this.#startModel();
    await this.session.start(this.model?.url);
  }

  async #startModel(): Promise<void> {
    const { host, info } = this.setup.plan;
    const { ScriptedModel } = await import("../model/server.ts");
    const lacks = (what: string) => this.lacks(`${what} tool`);
    this.model = await ScriptedModel.start({
      isTurn: host.model?.isTurn ?? (() => true),
      shell: (command) => host.model?.shell?.(command, info.version) ?? lacks("shell"),
      question: (questions) => host.model?.question?.(questions) ?? lacks("question"),
      bound: (wait, late) => this.step("reply.held", () => within(this.patienceMs, wait, late, this.stop.signal)),
      onRelease: () => {
        this.#noteInput("input");
        this.note("input", "release()");
      },
      onRequest: ({ lastUserText, messages }) =>
        this.note("request", messages.at(-1)?.role === "tool" ? "the result of a tool" : lastUserText),
      onFailure: (failure) => this.stop.abort(failure),
    });
  }

  /** For what makes a host load more of itself: its first request of a turn, or its exit. */
  get patienceMs(): number {
    return Math.max(this.timeouts.stepMs, this.timeouts.startupMs);
  }

  lacks(what: string): never {
    const { host } = this.setup.plan;
    throw new Fault(`${host.title ?? host.kind} has no ${what}.`);
  }

  note(kind: StepRecord["kind"], text: string, checkpoint?: number): void {
    this.setup.journal.add({ step: { kind, text: clip(text, 200), checkpoint, atMs: this.session.clockMs } });
  }

  step<T>(label: string, work: () => Promise<T>, source = sourceOf()): Promise<T> {
    this.lastSource = source;
    return this.steps.track(label, source, () => {
      this.stop.signal.throwIfAborted();
      return work();
    });
  }

  #noteInput(kind: "input" | "raw"): void {
    if (this.#previous === "checkpoint") this.screensBefore = [];
    if (this.screensBefore.push(this.screen) > SCREENS_KEPT) this.screensBefore.splice(1, 1);
    this.#previous = kind;
    this.recheck = undefined;
  }

  /** Inputs go out in the order of their calls. */
  input(label: string, send: () => unknown, kind: "input" | "raw" = "input"): Promise<void> {
    return this.step(label, () => {
      const sent = this.#inputs.then(async () => {
        const { input } = this.session.running;
        // Two raw writes may be the halves of one sequence, so nothing comes between them.
        if (input.unsettled && !(kind === "raw" && this.#previous === "raw")) await input.settle();
        if (!input.fenced) await this.terminal.sync();
        this.#noteInput(kind);
        try {
          await send();
        } finally {
          this.note("input", label);
        }
      });
      this.#inputs = sent.catch(() => {});
      return sent;
    });
  }

  /** Resolves when all inputs so far are sent. */
  async beginCheckpoint(): Promise<void> {
    await this.#inputs;
    this.#previous = "checkpoint";
  }
}
