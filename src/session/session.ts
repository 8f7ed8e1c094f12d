import type { HostLaunch } from "../../types/host.js";
import type { HostSession } from "../../types/model.js";
import type { Frames } from "../../types/screen.js";
import { Failure, Fault, messageOf } from "../base/errors.ts";
import type { Stop } from "../base/stop.ts";
import type { Journal } from "../evidence/journal.ts";
import { stopServer } from "../process/serve.ts";
import { RESTART_GAP_MS, type Take } from "../terminal/cast.ts";
import { Input } from "../terminal/input.ts";
import { type Ending, Terminal } from "../terminal/terminal.ts";
import { recordingPath, type SessionPlan } from "./plan.ts";
import { Stage } from "./stage.ts";
import { awaitReady } from "./startup.ts";

/** One start of the host. */
export interface Boot {
  launch: HostLaunch;
  terminal: Terminal;
  input: Input;
  api?: { client: unknown; session: HostSession };
  framesWhenReady?: Frames;
}

/** One sandboxed host, from the laying out of its sandbox until all its processes are verified gone. */
export class Session {
  readonly plan: SessionPlan;
  readonly stage: Stage;
  readonly takes: Take[] = [];
  boot: Boot | undefined;
  #journal: Journal;
  #stop: Stop;
  #modelUrl: string | undefined;

  /** `stop` ends every wait. The session aborts it too, on a fault of its own. */
  constructor(plan: SessionPlan, journal: Journal, stop: Stop) {
    this.plan = plan;
    this.#journal = journal;
    this.#stop = stop;
    this.stage = new Stage(plan, stop.signal);
  }

  get running(): Boot {
    if (!this.boot) throw new Fault("The host has not been started.");
    return this.boot;
  }

  /** The present moment in the scenario's replay. */
  get clockMs(): number {
    return (this.takes.at(-1)?.offsetMs ?? 0) + (this.boot?.terminal.emulator.clockMs ?? 0);
  }

  async start(modelUrl: string | undefined): Promise<void> {
    const { host, options } = this.plan;
    if (options.settle === "fence" && !host.fence)
      throw new Fault(`${host.title ?? host.kind} has no fence. Settle by window.`);
    this.#modelUrl = modelUrl;
    await this.stage.fill();
    await this.#boot();
    this.stage.keepInstall();
  }

  async #boot(): Promise<void> {
    const { plan, stage } = this;
    const { host, options } = plan;
    const { signal } = this.#stop;
    const { stepMs, startupMs } = options.timeouts;
    const launch = await stage.prepare(this.#modelUrl);
    signal.throwIfAborted();
    const settle = options.settle ?? (host.fence ? "fence" : "window");
    this.#journal.set({ settle, install: stage.install, probes: launch.probes ?? {} });
    const { clipboard, paths } = stage.sandbox;
    const terminal = new Terminal({
      driver: plan.driver,
      viewport: options.viewport,
      stepMs,
      clipboard,
      onFault: (error) => this.#stop.abort(error),
    });
    const input = new Input(
      terminal,
      {
        fence: host.fence,
        settle,
        keyboard: options.keyboard,
        escapeMs: host.escapeMs ?? 100,
        signal,
      },
      startupMs,
    );
    const recording = recordingPath(paths.root, this.takes.length);
    this.takes.push({ recording, offsetMs: this.boot ? this.clockMs + RESTART_GAP_MS : 0 });
    const boot: Boot = { launch, terminal, input };
    this.boot = boot;
    await terminal.launch({ ...launch, profile: launch.profile, cwd: paths.workspace, recording }, startupMs, signal);
    await awaitReady({ plan, stage, launch, terminal, input, journal: this.#journal, signal }).catch((error) => {
      // Only in the body is a host that dies or goes deaf a verdict on the plugin.
      throw error instanceof Failure && error.kind === "host"
        ? new Fault(`${error.message} It was not ready yet.`)
        : error;
    });
    input.patienceMs = stepMs;
    if (options.api) boot.api = await launch.connect?.();
    boot.framesWhenReady = terminal.emulator.watcher.frames;
  }

  async #endHost(hurry: AbortSignal): Promise<Ending> {
    const { host, options } = this.plan;
    const { cleanupMs } = options.timeouts;
    const ending = (await this.boot?.terminal.end(host.stopSignal ?? "SIGHUP", cleanupMs, hurry)) ?? {
      strays: [],
      impolite: [],
      errors: [],
    };
    for (const server of this.stage.takeServers()) {
      await stopServer(server, cleanupMs, hurry).then(
        (strays) => ending.strays.push(...strays),
        (error) => ending.errors.push(messageOf(error)),
      );
    }
    this.#journal.set({ strays: [...this.#journal.record.strays, ...ending.strays.splice(0)] });
    return ending;
  }

  async restart(): Promise<void> {
    const { impolite, errors } = await this.#endHost(this.#stop.signal);
    if (impolite.length || errors.length)
      throw new Fault(`The host cannot be restarted. ${[...impolite, ...errors].join(" ")}`);
    await this.#boot();
  }

  async end(hurry: AbortSignal): Promise<Ending> {
    const ending = await this.#endHost(hurry);
    await this.stage[Symbol.asyncDispose]().catch((error) => ending.errors.push(messageOf(error)));
    return ending;
  }
}
