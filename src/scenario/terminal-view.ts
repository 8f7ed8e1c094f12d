import type { TerminalView } from "../../types/app.js";
import type { Context } from "./context.ts";
import { use } from "./live.ts";

export class LiveTerminalView implements TerminalView {
  constructor(readonly context: Context) {}

  get #emulator() {
    return use(this.context).session.terminal.emulator;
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
