import type { Question, Reply } from "../../types/model.js";
import { Failure, Fault } from "../base/errors.ts";

export type Part =
  | { type: "text" | "reasoning"; text: string }
  | { type: "tool"; name: string; input: unknown }
  | { type: "hold"; reached: PromiseWithResolvers<void>; released: PromiseWithResolvers<void> }
  | { type: "error"; status: number; message: string }
  | { type: "disconnect" };

type Hold = Extract<Part, { type: "hold" }>;
type ToolCall = { name: string; input: unknown };

/** How the host's own tools are called. */
export interface HostTools {
  shell(command: string): ToolCall;
  question(questions: Question[]): ToolCall;
}

/** The side of whoever scripts a reply. */
export interface HoldWatcher {
  /** Gives a wait its deadline. */
  bound(wait: Promise<void>, late: () => Error): Promise<void>;
  onRelease(): void;
}

export class ScriptedReply implements Reply {
  readonly parts: Part[] = [];
  state: "queued" | "streaming" | "done" | "aborted" = "queued";
  #unreleased: Hold[] = [];
  #tools: HostTools;
  #watcher: HoldWatcher | undefined;

  constructor(tools: HostTools, watcher?: HoldWatcher) {
    this.#tools = tools;
    this.#watcher = watcher;
  }

  #add(part: Part): this {
    const last = this.parts.at(-1)?.type;
    if (last === "error" || last === "disconnect") throw new Fault(`Nothing can follow .${last}() in a reply.`);
    if (this.state === "done") throw new Fault("This reply has been sent already.");
    this.parts.push(part);
    return this;
  }

  text = (text: string) => this.#add({ type: "text", text });
  reasoning = (text: string) => this.#add({ type: "reasoning", text });
  tool = (name: string, input: unknown) => this.#add({ type: "tool", name, input });
  shell = (command: string) => this.#add({ type: "tool", ...this.#tools.shell(command) });
  disconnect = () => this.#add({ type: "disconnect" });

  question(question: string | Question | Question[], options: Question["options"] = []): this {
    const questions = typeof question === "string" ? [{ question, options }] : [question].flat();
    return this.#add({ type: "tool", ...this.#tools.question(questions) });
  }

  error(status: number, message = `Scripted error ${status}`): this {
    if (!Number.isInteger(status) || status < 400 || status > 599) {
      throw new Fault(`.error() takes an HTTP status from 400 to 599, not ${status}.`);
    }
    if (this.parts.some(({ type }) => type !== "hold")) {
      throw new Fault("A status cannot follow streamed content. Use .disconnect() to break a stream.");
    }
    return this.#add({ type: "error", status, message });
  }

  hold(): this {
    const hold: Hold = { type: "hold", reached: Promise.withResolvers(), released: Promise.withResolvers() };
    this.#add(hold);
    this.#unreleased.push(hold);
    return this;
  }

  #nextHold(): Hold {
    const [hold] = this.#unreleased;
    if (!hold) throw new Fault("This reply has no unreleased .hold().");
    return hold;
  }

  get held(): Promise<void> {
    const why = () => (this.state === "queued" ? "the host sent no request for it" : "the host hung up first");
    const late = () => new Failure("model", `The reply never reached its hold: ${why()}.`);
    const reached = this.#nextHold().reached.promise;
    return this.#watcher?.bound(reached, late) ?? reached;
  }

  release(): void {
    this.#nextHold().released.resolve();
    this.#unreleased.shift();
    this.#watcher?.onRelease();
  }

  get aborted(): boolean {
    return this.state === "aborted";
  }

  describe(): string {
    const argument = (part: Part) => {
      if ("text" in part) return part.text;
      return "name" in part ? part.name : undefined;
    };
    return `reply()${this.parts.map((part) => `.${part.type}(${JSON.stringify(argument(part)) ?? ""})`).join("")}`;
  }
}
