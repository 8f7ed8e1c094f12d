import { mkdirSync } from "node:fs";
import type { HostLaunch } from "../../types/host.js";
import type { HostSession } from "../../types/model.js";
import type { Exit, Frames, Screen } from "../../types/screen.js";
import { Failure, Fault, messageOf } from "../base/errors.ts";
import { Stop } from "../base/stop.ts";
import { clip } from "../base/text.ts";
import { msSince, until } from "../base/time.ts";
import type { EventLog } from "../evidence/event-log.ts";
import type { StepRecord } from "../evidence/schema.ts";
import { fenceOf, lacks, titleOf } from "../hosts/defaults.ts";
import type { ScriptedModel } from "../model/server.ts";
import type { Plan } from "../prepare/plan.ts";
import type { Server } from "../process/serve.ts";
import { Input } from "../terminal/input.ts";
import type { Ending } from "../terminal/pty.ts";
import { type Reading, type Settled, settle, type Wait } from "../terminal/settle.ts";
import { Terminal } from "../terminal/terminal.ts";
import { Evidence } from "./evidence.ts";
import { FrameHistory } from "./frame-history.ts";
import { startModel } from "./model.ts";
import { PluginErrors } from "./plugin-errors.ts";
import { SandboxedHost } from "./sandboxed-host.ts";
import { awaitReady } from "./startup.ts";
import { Watchdog } from "./watchdog.ts";

/** One start of the host. A restart makes another. */
interface Start {
  launch: HostLaunch;
  terminal: Terminal;
  input: Input;
  servers: readonly Server[];
  watchdog: Watchdog;
  strayOutput: ReadonlySet<string> | undefined;
  api?: { client: unknown; session: HostSession };
  framesWhenReady?: Frames;
  exitAwaited: boolean;
}

/** One booted host, from the laying out of its sandbox until all its processes are verified gone. */
export class Session {
  readonly plan: Plan;
  readonly log: EventLog;
  /** Aborted, with the reason, when the session cannot go on. It ends every wait. */
  readonly stop: Stop;
  readonly evidence: Evidence;
  readonly frames = new FrameHistory();
  #sandboxed: SandboxedHost;
  #errors: PluginErrors;
  #model: ScriptedModel | undefined;
  #start: Start | undefined;
  #ending: Promise<void> | undefined;

  private constructor(plan: Plan, log: EventLog, stop: Stop) {
    this.plan = plan;
    this.log = log;
    this.stop = stop;
    this.evidence = new Evidence(plan.folders, log);
    this.#sandboxed = new SandboxedHost(plan, stop.signal);
    this.#errors = new PluginErrors(plan, log, () => this.#sandboxed.plugins);
  }

  /** Gives a host that is ready for keys. If there is none to give, it reports why, cleans up, and throws. */
  static async boot(plan: Plan, log: EventLog, stop = new Stop()): Promise<Session> {
    const started = performance.now();
    mkdirSync(plan.folders.evidence, { recursive: true });
    const session = new Session(plan, log, stop);
    try {
      await session.#boot();
    } catch (thrown) {
      // A host that the plugin has taken down looks like one that never started.
      session.#start?.watchdog.look();
      const error =
        stop.signal.reason instanceof Failure && stop.signal.reason.kind === "plugin-error"
          ? stop.signal.reason
          : thrown;
      log.report(error);
      await session.end();
      throw error;
    }
    log.add({ type: "ready", startupMs: msSince(started) });
    return session;
  }

  async #boot(): Promise<void> {
    const { host, options } = this.plan;
    if (options.settle === "fence" && !fenceOf(host))
      throw new Fault(`${titleOf(host)} has no fence. Settle by window.`);
    if (options.model) {
      this.#model = await startModel(this.plan, { onRequest: (text) => this.note("request", text), stop: this.stop });
    }
    await this.#sandboxed.fill();
    await this.#startHost();
    this.#sandboxed.keepInstall();
  }

  async #startHost(): Promise<void> {
    const { plan, log } = this;
    const { host, options } = plan;
    const { signal } = this.stop;
    const { stepMs, startupMs } = options.timeouts;
    const sandboxed = this.#sandboxed;
    const fence = fenceOf(host);
    const launch = await sandboxed.prepare(this.#model?.url);
    signal.throwIfAborted();
    const settle = options.settle ?? (fence ? "fence" : "window");
    log.add({ type: "host-started", settle, install: sandboxed.install, probes: launch.probes ?? {} });
    const { clipboard, paths } = sandboxed.sandbox;
    const { viewport, keyboard } = options;
    const terminal = new Terminal({ pty: plan.openPty(), viewport, stepMs, clipboard, onFault: this.stop.abort });
    const input = new Input(terminal, { fence, settle, keyboard, escapeMs: host.escapeMs ?? 100, signal }, startupMs);
    const recording = this.evidence.nextRecording(this.clockMs);
    const { servers } = sandboxed;
    const watchdog = new Watchdog({ launch, terminal, servers, errors: this.#errors, stop: this.stop });
    const strayOutput = plan.plugin && host.drawsInFrames ? terminal.emulator.watchStrayOutput() : undefined;
    const start: Start = { launch, terminal, input, servers, watchdog, strayOutput, exitAwaited: false };
    this.#start = start;
    const onLoaded = (installed: string[]) => {
      this.#errors.installed = installed;
    };
    await terminal.launch({ ...launch, profile: launch.profile, cwd: paths.workspace, recording }, startupMs, signal);
    await awaitReady({ plan, sandboxed, launch, terminal, input, log, signal, onLoaded }).catch((error) => {
      // Only in the body is a host that dies or goes deaf a verdict on the plugin.
      if (error instanceof Failure && error.kind === "host") throw new Fault(`${error.message} It was not ready yet.`);
      throw error;
    });
    input.patienceMs = stepMs;
    if (options.api) start.api = await launch.connect?.();
    start.framesWhenReady = terminal.emulator.watcher.frames;
    this.frames.add(recording, terminal.emulator);
  }

  get current(): Readonly<Start> {
    if (!this.#start) throw new Fault("The host has not been started.");
    return this.#start;
  }

  get terminal(): Terminal {
    return this.current.terminal;
  }

  get input(): Input {
    return this.current.input;
  }

  get screen(): Screen {
    return this.terminal.emulator.screen;
  }

  get model(): ScriptedModel | undefined {
    return this.#model;
  }

  get sandbox() {
    return this.#sandboxed.sandbox;
  }

  get timeouts() {
    return this.plan.options.timeouts;
  }

  /** For what makes a host load more of itself: its first request of a turn, or its exit. */
  get patienceMs(): number {
    return Math.max(this.timeouts.stepMs, this.timeouts.startupMs);
  }

  /** The present moment in the replay. */
  get clockMs(): number {
    return this.evidence.offsetMs + (this.#start?.terminal.emulator.clockMs ?? 0);
  }

  lacks(what: string): never {
    return lacks(this.plan.host, what);
  }

  /** Puts a step on the timeline. */
  note(kind: StepRecord["kind"], text: string, checkpoint?: number): void {
    this.log.add({ type: "step", step: { kind, text: clip(text, 200), checkpoint, atMs: this.clockMs } });
  }

  /** No reading passes behind the back of a plugin's error. */
  async settle<R extends Reading>(wait: Wait<R>): Promise<Settled<R>> {
    const { terminal, input, watchdog } = this.current;
    const { signal } = this.stop;
    const exitAwaited = () => this.current.exitAwaited;
    const settled = await settle({ ...wait, terminal, input, exitAwaited, signal });
    watchdog.look();
    return signal.aborted ? { ...settled, outcome: "threw", error: signal.reason } : settled;
  }

  /** A server has no screen that would show it to be stopped. */
  async assertServersRun(): Promise<void> {
    const { servers, watchdog } = this.current;
    if (servers.some(({ state }) => state === "stopped")) throw new Failure("host", "The host's server is stopped.");
    const accountedFor = () => servers.every(({ state, exit }) => state === "running" || exit);
    await until(accountedFor, this.timeouts.stepMs, this.stop.signal);
    watchdog.look();
    this.stop.signal.throwIfAborted();
  }

  /** From then on, a host that is gone fails nothing. */
  async awaitExit(timeoutMs: number): Promise<Exit> {
    const { terminal } = this;
    await until(() => terminal.exit !== undefined, timeoutMs, this.stop.signal);
    if (!terminal.exit) throw new Failure("host", `The host did not exit within ${timeoutMs} ms.`);
    if (this.#start) this.#start.exitAwaited = true;
    return terminal.exit;
  }

  async restart(): Promise<void> {
    if (!this.current.exitAwaited) await this.terminal.assertAlive();
    const { strays, impolite, errors } = await this.#endHost(this.stop.signal);
    this.log.add({ type: "strays", strays });
    const trouble = [...impolite, ...errors];
    if (trouble.length) throw new Fault(`The host cannot be restarted. ${trouble.join(" ")}`);
    this.current.watchdog.look();
    await this.#startHost();
  }

  async #endHost(hurry: AbortSignal): Promise<Ending> {
    const { cleanupMs } = this.timeouts;
    this.#start?.watchdog[Symbol.dispose]();
    this.#warnOfStrayOutput();
    const stopSignal = this.#start?.launch.stopSignal ?? this.plan.host.stopSignal ?? "SIGHUP";
    const host = await this.#start?.terminal.end(stopSignal, cleanupMs, hurry);
    const servers = await this.#sandboxed.stopServers(hurry);
    return {
      // The terminal gives the same ending again, and a stray is listed once.
      strays: [...(host?.strays.splice(0) ?? []), ...servers.strays],
      impolite: host?.impolite ?? [],
      errors: [...(host?.errors ?? []), ...servers.errors],
    };
  }

  #warnOfStrayOutput(): void {
    // What a host prints as it dies is a part of that failure.
    if (this.#start?.terminal.exit?.code) return;
    const lines = [...(this.#start?.strayOutput ?? [])].map((line) => JSON.stringify(clip(line, 120)));
    if (lines.length) this.log.warn(`Output bypassed the host's renderer, and spoiled the screen: ${lines.join(", ")}`);
  }

  #findErrors(): void {
    try {
      this.#start?.watchdog.findErrors();
    } catch (error) {
      this.log.report(error);
    }
  }

  /** Saves the evidence and ends the host. It never throws: what goes wrong is in the events. */
  end(hurry = new Stop().signal): Promise<void> {
    this.#ending ??= this.#end(hurry);
    return this.#ending;
  }

  async #end(hurry: AbortSignal): Promise<void> {
    const { log, evidence } = this;
    const terminal = this.#start?.terminal;
    this.stop.abort(new Error("The scenario has ended."));
    await terminal?.sync().catch(() => {});
    this.#findErrors();
    log.add({ type: "host-left", state: terminal?.state ?? null, exit: terminal?.exit ?? null });
    // Ending the host changes the screen and the recording.
    evidence.keepScreen(terminal?.emulator.screen);
    evidence.saveFailure();
    evidence.saveTimeline(this.#model);

    const { strays, impolite, errors } = await this.#endHost(hurry);
    this.#model?.[Symbol.dispose]();
    log.add({ type: "strays", strays });
    this.#findErrors();
    this.#errors.reportUnmatched();
    log.add({ type: "host-ended", impolite, errors });
    await this.#sandboxed.tearDown(log);
    await this.#sandboxed[Symbol.asyncDispose]().catch((error) =>
      log.add({ type: "host-ended", impolite: [], errors: [messageOf(error)] }),
    );
    // A host writes its log late.
    evidence.saveLogs(this.#start?.launch, this.#start?.servers.flatMap(({ stderr }) => stderr.trimEnd() || []) ?? []);
    evidence.saveFailure();
  }
}

/** The only way to run a host. */
export const boot = Session.boot;
