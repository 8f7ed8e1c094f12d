import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Session, TerminalControl, TerminalControlError } from "@kitlangton/terminal-control";
import type { Exit, Viewport } from "../../types/screen.js";
import { Fault, messageOf } from "../base/errors.ts";
import { Stop } from "../base/stop.ts";
import { shellWord } from "../base/text.ts";
import { abortable, within } from "../base/time.ts";
import type { Program } from "../process/channel.ts";
import { describeExit, Owned } from "../process/owned.ts";
import { signalName } from "./signal-names.ts";

export class DriverStalled extends Fault {}

class DriverRefused extends Fault {}

export interface DriverLaunch extends Program {
  viewport: Viewport;
  recording: string;
  profile: "opentui" | undefined;
}

/** One driver with one PTY. Every call has a deadline, and the first fault fails all later calls. */
export class Driver {
  readonly owned: Owned;
  #control: TerminalControl | undefined;
  #session: Session | undefined;
  #fault = new Stop();

  constructor(executable: string) {
    this.owned = new Owned((scratch) => ({
      command: [executable, "driver"],
      cwd: "/",
      env: { TERMCTRL_RUNTIME_DIR: scratch },
    }));
    this.owned.exited.then(
      (exit) => this.#fault.abort(new Fault(`The driver ${describeExit(exit)}.`)),
      (error) => this.#fault.abort(error),
    );
  }

  get broken(): boolean {
    return this.#fault.signal.aborted;
  }

  async #call<T>(what: string, ms: number, request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.#fault.signal.throwIfAborted();
    const answer = request().catch((error) => {
      const Kind = error instanceof TerminalControlError ? DriverRefused : Fault;
      throw new Kind(`The driver failed on ${what}: ${messageOf(error)}`);
    });
    const stalled = () => new DriverStalled(`The driver did not answer ${what} within ${ms} ms.`);
    try {
      return await within(ms, abortable(answer, signal), stalled, this.#fault.signal);
    } catch (error) {
      // Requests are served one at a time, so nothing can follow one that was given up.
      if (!(error instanceof DriverRefused)) this.#fault.abort(error);
      throw error;
    }
  }

  get #pty(): Session {
    if (!this.#session) throw new Fault("The driver has no PTY.");
    return this.#session;
  }

  async launch(launch: DriverLaunch, ms: number, signal: AbortSignal): Promise<void> {
    // The SDK hands its whole environment to what it spawns; this wrapper drops it.
    const { command, env } = this.owned.supervisor;
    const words = ["/usr/bin/env", "-i", ...Object.entries(env).map((pair) => pair.join("=")), ...command];
    const binaryPath = join(this.owned.scratch.path, "driver");
    writeFileSync(binaryPath, `#!/bin/sh\nexec ${words.map(shellWord).join(" ")}\n`, { mode: 0o700 });
    const control = await this.#call("its hello", ms, () => TerminalControl.make({ binaryPath, cwd: "/" }), signal);
    this.#control = control;
    const options = {
      command: launch.command as [string, ...string[]],
      cwd: launch.cwd,
      env: launch.env,
      inheritEnv: false,
      viewport: launch.viewport,
      record: launch.recording,
      host: launch.profile,
      maxBytes: 64 * 1024,
    };
    this.#session = await this.#call("the launch", ms, () => control.launch(options), signal);
  }

  write = (bytes: Uint8Array, ms: number) => this.#call("a write", ms, () => this.#pty.keyboard.write(bytes));

  resize = (viewport: Viewport, ms: number) => this.#call("a resize", ms, () => this.#pty.resize(viewport));

  /** The program's exit, or nothing while it runs. Asking also hastens the recording of pending output. */
  async status(ms: number): Promise<Exit | undefined> {
    const { exit } = await this.#call("a status request", ms, () => this.#pty.status());
    if (!exit) return undefined;
    return exit.signal ? { code: null, signal: signalName(exit.signal) } : { code: exit.code, signal: null };
  }

  async shutDown(ms: number): Promise<void> {
    await this.#call("its shutdown", ms, async () => {
      await this.#session?.stop();
      await this.#control?.close();
    });
  }
}
