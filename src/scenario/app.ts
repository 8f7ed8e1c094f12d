import { constants } from "node:os";
import type { App } from "../../types/app.js";
import type { PartName } from "../../types/host.js";
import type { HostSession } from "../../types/model.js";
import type { Exit } from "../../types/screen.js";
import { Failure, Fault } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { until, within } from "../base/time.ts";
import { wholeScreen } from "../terminal/area.ts";
import type { Execution } from "./execution.ts";
import { ScreenLocator, show } from "./locator.ts";
import { runCommand } from "./palette.ts";
import { submit } from "./submit.ts";
import { LiveTerminalView } from "./terminal-view.ts";

function call(name: string, argument?: string | Uint8Array): string {
  const text = typeof argument === "object" ? Buffer.from(argument.subarray(0, 200)).toString() : argument;
  return `${name}(${text === undefined ? "" : show(clip(text, 120))})`;
}

export class HostApp implements App {
  #execution: Execution;

  constructor(execution: Execution) {
    this.#execution = execution;
  }

  get #input() {
    return this.#execution.session.running.input;
  }

  type = (text: string) => this.#execution.input(call("type", text), () => this.#input.type(text));
  keys = (notation: string) => this.#execution.input(call("keys", notation), () => this.#input.keys(notation));
  paste = (text: string) => this.#execution.input(call("paste", text), () => this.#input.paste(text));
  write = (bytes: string | Uint8Array) =>
    this.#execution.input(call("write", bytes), () => this.#input.write(bytes), "raw");
  submit = (text?: string, { timeoutMs }: { timeoutMs?: number } = {}) =>
    this.#execution.input(call("submit", text), () => submit(this.#execution, text, timeoutMs));
  command = (title: string) => this.#execution.input(call("command", title), () => runCommand(this.#execution, title));
  focus = () => this.#execution.input("focus()", () => this.#input.setFocus(true));
  blur = () => this.#execution.input("blur()", () => this.#input.setFocus(false));

  resize = (cols: number, rows: number) =>
    this.#execution.input(`resize(${cols}, ${rows})`, async () => {
      if (![cols, rows].every((size) => Number.isInteger(size) && size >= 2 && size <= 1000)) {
        throw new Fault("resize() takes columns and rows from 2 to 1000.");
      }
      await this.#execution.terminal.resize({ cols, rows });
      this.#input.disturb();
    });

  signal = (name: string) =>
    this.#execution.input(call("signal", name), () => {
      if (!(name in constants.signals)) throw new Fault(`"${name}" is not a signal. Write it like "SIGTERM".`);
      this.#execution.terminal.signal(name);
    });

  restart = () =>
    this.#execution.input("restart()", async () => {
      if (!this.#execution.exitAwaited) await this.#execution.terminal.assertAlive();
      await this.#execution.session.restart();
      this.#execution.exitAwaited = false;
    });

  waitForExit = ({ timeoutMs = this.#execution.patienceMs } = {}): Promise<Exit> =>
    this.#execution.step("waitForExit()", async () => {
      const execution = this.#execution;
      const { terminal } = execution;
      await until(() => terminal.exit !== undefined, timeoutMs, execution.stop.signal);
      if (!terminal.exit) throw new Failure("host", `The host did not exit within ${timeoutMs} ms.`);
      execution.exitAwaited = true;
      execution.recheck = undefined;
      return terminal.exit;
    });

  #part(name: PartName): ScreenLocator {
    const parse = this.#execution.setup.plan.host.parts?.[name] ?? this.#execution.lacks(`app.${name}`);
    return new ScreenLocator(this.#execution, `app.${name}`, (screen) =>
      [parse(screen)].filter((area) => area !== undefined),
    );
  }

  get screen() {
    return new ScreenLocator(this.#execution, "app.screen", (screen) => [wholeScreen(screen)]);
  }
  get prompt() {
    return this.#part("prompt");
  }
  get answer() {
    return this.#part("answer");
  }
  get transcript() {
    return this.#part("transcript");
  }
  get permission() {
    return this.#part("permission");
  }
  get question() {
    return this.#part("question");
  }
  get dialog() {
    return this.#part("dialog");
  }
  get toast() {
    return this.#part("toast");
  }
  get sidebar() {
    return this.#part("sidebar");
  }
  get footer() {
    return this.#part("footer");
  }
  get terminal() {
    return new LiveTerminalView(this.#execution);
  }
  get clipboard() {
    return this.#execution.session.stage.sandbox.clipboard;
  }
  get host() {
    return this.#execution.setup.plan.info;
  }
  get workspace() {
    return this.#execution.session.stage.sandbox.paths.workspace;
  }
  get home() {
    return this.#execution.session.stage.sandbox.paths.home;
  }

  get model() {
    if (!this.#execution.model) throw new Fault("app.model needs { model: true } in the scenario's options.");
    return this.#execution.model;
  }

  get #api() {
    const { launch, api } = this.#execution.session.running;
    if (!launch.connect) this.#execution.lacks("API for app.session and app.client");
    if (!api)
      throw new Fault("app.session and app.client need { model: true } or { api: true } in the scenario's options.");
    return api;
  }

  get client() {
    return this.#api.client;
  }

  get session(): HostSession {
    const { session } = this.#api;
    const { timeouts, stop } = this.#execution;
    const late = () => new Failure("host", `The host's API did not answer within ${timeouts.stepMs} ms.`);
    const bounded =
      <T>(read: () => Promise<T>) =>
      () =>
        within(timeouts.stepMs, read(), late, stop.signal);
    return {
      status: bounded(session.status),
      messages: bounded(session.messages),
      toolCalls: bounded(session.toolCalls),
    };
  }
}
