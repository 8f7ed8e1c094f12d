import { messageOf } from "../base/errors.ts";
import type { Output } from "../report/output.ts";
import { GestureReader } from "../terminal/gestures.ts";
import type { UserTerminal } from "../terminal/handover.ts";

export const KEYS_HELP = "a all · f failures · / filter · u update snapshots · o open the report · q quit";

export interface KeyActions {
  byKey: Record<string, () => void>;
  filter(pattern: RegExp | undefined): void;
}

/** The keys of `watch`. */
export class WatchKeys implements Disposable {
  #user: UserTerminal;
  #output: Output;
  #actions: KeyActions;
  #reader = new GestureReader();
  #listening: Disposable | undefined;
  #prompt: { text: string; withheld: Disposable } | undefined;

  constructor(user: UserTerminal, output: Output, actions: KeyActions) {
    this.#user = user;
    this.#output = output;
    this.#actions = actions;
    this.#listen();
  }

  #listen(): void {
    this.#listening = this.#user.listen((bytes) => {
      for (const gesture of this.#reader.add(bytes))
        if (gesture.type === "key") this.#press(gesture.notation, gesture.text);
    });
  }

  #press(key: string, text: string | undefined): void {
    if (this.#prompt && key !== "<C-c>") this.#edit(this.#prompt, key, text);
    else if (key === "/") this.#prompt = { text: "", withheld: this.#output.withhold() };
    else {
      this.#closePrompt();
      this.#actions.byKey[key]?.();
    }
    if (this.#prompt) this.#user.write(`\r\x1b[KOnly names that match (empty for all): ${this.#prompt.text}`);
  }

  #closePrompt(): void {
    if (this.#prompt) this.#user.write("\r\x1b[K");
    this.#prompt?.withheld[Symbol.dispose]();
    this.#prompt = undefined;
  }

  #edit(prompt: { text: string }, key: string, text = ""): void {
    prompt.text = key === "<BS>" ? prompt.text.slice(0, -1) : prompt.text + text;
    if (key === "<CR>" || key === "<Esc>") this.#closePrompt();
    try {
      if (key === "<CR>") this.#actions.filter(prompt.text ? new RegExp(prompt.text) : undefined);
    } catch (error) {
      this.#output.print({ text: messageOf(error), tone: "red" });
    }
  }

  /** For while a scenario has the terminal. */
  leave = (): Disposable => {
    this[Symbol.dispose]();
    return { [Symbol.dispose]: () => this.#listen() };
  };

  [Symbol.dispose](): void {
    this.#closePrompt();
    this.#listening?.[Symbol.dispose]();
    this.#listening = undefined;
  }
}
