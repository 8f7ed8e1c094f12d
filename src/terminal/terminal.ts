import type { Exit, Viewport } from "../../types/screen.js";
import { Failure, Fault, messageOf } from "../base/errors.ts";
import { sleep, until, within } from "../base/time.ts";
import { describeExit, type Stray } from "../process/owned.ts";
import { isBusy, type ProcessInfo, refresh, signalProcess } from "../process/table.ts";
import { Driver, type DriverLaunch, DriverStalled } from "./driver.ts";
import { Emulator } from "./emulator.ts";
import { RecordingReader } from "./recording.ts";

/** A larger write can deadlock against a program that echoes. */
const CHUNK = 1024;
/** A PTY takes at least this much before a program that does not read blocks the driver. */
const PTY_BUFFER = 4096;
const BACKGROUND_MS = 50;
/** How long a host's own helpers get to follow it out, before they count as strays. */
const DRAIN_MS = 1500;

export interface TerminalOptions {
  driver: string;
  viewport: Viewport;
  stepMs: number;
  clipboard: { text: string; copy(text: string): void };
  /** The terminal is of no more use. */
  onFault(error: unknown): void;
}

export interface Ending {
  strays: Stray[];
  /** Why the polite stop did not work. */
  impolite: string[];
  /** What force could not settle. */
  errors: string[];
}

/** A program on a real PTY, and what it has drawn. */
export class Terminal {
  readonly emulator: Emulator;
  exit: Exit | undefined;
  #options: TerminalOptions;
  #driver: Driver;
  #reader: RecordingReader | undefined;
  #host: ProcessInfo | undefined;
  #reading: Promise<void> = Promise.resolve();
  #unreadInput = 0;
  #syncedAt = 0;
  #ending: Promise<Ending> | undefined;

  constructor(options: TerminalOptions) {
    this.#options = options;
    this.#driver = new Driver(options.driver);
    this.emulator = new Emulator(options.viewport, {
      copied: (text) => options.clipboard.copy(text),
      asked: (selection) => {
        const content = Buffer.from(options.clipboard.text).toString("base64");
        this.write(Buffer.from(`\x1b]52;${selection};${content}\x07`)).catch(() => {});
      },
    });
  }

  async launch(launch: Omit<DriverLaunch, "viewport">, ms: number, signal: AbortSignal): Promise<void> {
    await this.#driver.launch({ ...launch, viewport: this.#options.viewport }, ms, signal);
    const late = () => new Fault(`The driver's supervisor did not report within ${ms} ms.`);
    [this.#host] = await within(ms, this.#driver.owned.children(), late, signal);
    this.#reader = new RecordingReader(launch.recording);
    void this.#follow();
  }

  /** Keeps up while the scenario does something else, so that a flood or a dead driver is seen at once. */
  async #follow(): Promise<void> {
    try {
      while (!this.#ending) {
        if (performance.now() - this.#syncedAt >= BACKGROUND_MS) await this.sync();
        await sleep(BACKGROUND_MS);
      }
    } catch (error) {
      if (!this.#ending) this.#options.onFault(error);
    }
  }

  /** Brings the emulator and `exit` up to now. It returns only if the driver still answers. */
  async sync(): Promise<void> {
    const exit = await this.#driver.status(this.#options.stepMs).catch((error) => {
      throw this.#blame(error);
    });
    await this.#read();
    this.exit ??= exit;
    this.#syncedAt = performance.now();
  }

  #read(): Promise<void> {
    this.#reading = this.#reading.then(async () => {
      const reader = this.#reader;
      for (const size = reader?.size ?? 0; reader && reader === this.#reader && reader.behind(size); ) {
        reader.checkLimit();
        await this.emulator.feed(reader.next());
      }
    });
    return this.#reading;
  }

  /** A driver that stalls with the PTY full is blocked by the host. */
  #blame(error: unknown): unknown {
    if (!(error instanceof DriverStalled) || this.#unreadInput <= PTY_BUFFER) return error;
    return new Failure("host", `The host stopped reading its input for ${this.#options.stepMs} ms.`);
  }

  /** The host has shown that it read all earlier input. */
  inputWasRead(): void {
    this.#unreadInput = 0;
  }

  async write(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; at += CHUNK) {
      const chunk = bytes.subarray(at, at + CHUNK);
      if (this.exit) throw this.#exited(this.exit);
      this.#unreadInput += chunk.length;
      await this.#driver.write(chunk, this.#options.stepMs).catch(async (error) => {
        throw await this.#writeFailed(error);
      });
    }
  }

  async #writeFailed(error: unknown): Promise<unknown> {
    if (this.#driver.broken) return this.#blame(error);
    if (this.state === "exited") await this.#learnExit();
    return this.exit ? this.#exited(this.exit) : error;
  }

  /** The driver learns how the host ended a moment after it is gone. */
  async #learnExit(): Promise<void> {
    const deadline = performance.now() + this.#options.stepMs;
    for (await this.sync(); !this.exit && performance.now() < deadline; await this.sync()) await sleep(5);
  }

  #exited = (exit: Exit) => new Failure("host", `The host ${describeExit(exit)}.`);

  async resize(viewport: Viewport): Promise<void> {
    await this.#driver.resize(viewport, this.#options.stepMs);
    await this.sync();
  }

  signal(name: string): void {
    if (this.#host) signalProcess(this.#host, name);
  }

  get state(): "running" | "stopped" | "exited" {
    const state = this.exit || !this.#host ? undefined : refresh(this.#host)?.state;
    return state === "running" || state === "stopped" ? state : "exited";
  }

  /** Whether the host has work to do, such as input to read or a timer that is due. */
  get busy(): boolean {
    return !!this.#host && isBusy(this.#host);
  }

  /** A dead or stopped host has a very stable screen, so nothing passes without this. */
  async assertAlive(): Promise<void> {
    const { state } = this;
    if (state === "running") return;
    if (state === "stopped") throw new Failure("host", "The host is stopped.");
    await this.#learnExit();
    throw this.exit ? this.#exited(this.exit) : new Failure("host", "The host has exited.");
  }

  /** Asks politely, then forces, then verifies. `hurry` cuts the polite step short. */
  end(stopSignal: string, cleanupMs: number, hurry: AbortSignal): Promise<Ending> {
    this.#ending ??= this.#end(stopSignal, cleanupMs, hurry);
    return this.#ending;
  }

  async #end(stopSignal: string, cleanupMs: number, hurry: AbortSignal): Promise<Ending> {
    const ending: Ending = { strays: [], impolite: [], errors: [] };
    const { owned } = this.#driver;
    try {
      hurry.throwIfAborted();
      owned.descendants();
      const politeMs = Math.round(cleanupMs * 0.6);
      if (this.state !== "exited") {
        this.signal(stopSignal);
        this.signal("SIGCONT");
      }
      if (await until(() => this.state === "exited", politeMs, hurry)) {
        await until(() => !owned.descendants().length, Math.min(DRAIN_MS, cleanupMs * 0.15), hurry);
        ending.strays = owned.strays();
      } else ending.impolite.push(`The host did not exit within ${politeMs} ms of ${stopSignal}, and was killed.`);
      if (!this.#driver.broken) await this.#driver.shutDown(Math.round(cleanupMs * 0.25));
    } catch (error) {
      if (!hurry.aborted) ending.impolite.push(messageOf(error));
    }
    await owned.end(Math.max(cleanupMs / 2, 2000)).catch((error) => ending.errors.push(messageOf(error)));
    const reader = this.#reader;
    this.#reader = undefined;
    await this.#reading.catch(() => {});
    reader?.[Symbol.dispose]();
    return ending;
  }
}
