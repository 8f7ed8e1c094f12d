import type { TerminalView } from "../../types/app.js";
import type { Execution } from "./execution.ts";

export class LiveTerminalView implements TerminalView {
  constructor(readonly execution: Execution) {}

  get #emulator() {
    return this.execution.terminal.emulator;
  }
  get title() {
    return this.#emulator.messages.title;
  }
  get titles() {
    return [...this.#emulator.messages.titles];
  }
  get notifications() {
    return [...this.#emulator.messages.notifications];
  }
  get scrollback() {
    return this.#emulator.scrollback;
  }
  get modes() {
    return this.#emulator.watcher.modes;
  }
  get frames() {
    return this.#emulator.watcher.frames;
  }
}
