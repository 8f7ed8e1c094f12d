// The OpenAI chat completions format.
import type { ModelMessage, ModelRequest } from "../../types/model.js";
import type { Part } from "./reply.ts";

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => (typeof part?.text === "string" ? [part.text] : [])).join("\n");
}

export function parseRequest(json: string): ModelRequest {
  const body = JSON.parse(json);
  if (!Array.isArray(body?.messages)) throw new Error("it has no messages");
  const messages: ModelMessage[] = body.messages;
  const lastUserText = textOf(messages.findLast(({ role }) => role === "user")?.content);
  return { messages, tools: body.tools ?? [], body, lastUserText };
}

const USAGE = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

/** One response, built part by part. */
export class Completion {
  #calls: object[] = [];
  #text = { content: "", reasoning_content: "" };
  #head: { id: string; created: number; model: string };

  constructor(serial: number) {
    this.#head = { id: `scripted-${serial}`, created: Math.floor(Date.now() / 1000), model: "model" };
  }

  get #finishReason() {
    return this.#calls.length ? "tool_calls" : "stop";
  }

  #event(delta: object, finish_reason: string | null): string {
    const choices = [{ index: 0, delta, finish_reason }];
    const chunk = { ...this.#head, object: "chat.completion.chunk", choices, ...(finish_reason && { usage: USAGE }) };
    return `data: ${JSON.stringify(chunk)}\n\n`;
  }

  opening = () => this.#event({ role: "assistant" }, null);

  /** Adds a part, and gives its server-sent event. */
  add(part: Extract<Part, { type: "text" | "reasoning" | "tool" }>): string {
    if (part.type === "tool") {
      const index = this.#calls.length;
      const call = { name: part.name, arguments: JSON.stringify(part.input ?? {}) };
      this.#calls.push({ index, id: `call_${this.#head.id}_${index}`, type: "function", function: call });
      return this.#event({ tool_calls: this.#calls.slice(-1) }, null);
    }
    const field = part.type === "text" ? "content" : "reasoning_content";
    this.#text[field] += part.text;
    return this.#event({ [field]: part.text }, null);
  }

  closing = () => `${this.#event({}, this.#finishReason)}data: [DONE]\n\n`;

  /** The answer to a request that did not ask for a stream. */
  whole(): string {
    const message = { role: "assistant", ...this.#text, ...(this.#calls.length > 0 && { tool_calls: this.#calls }) };
    const choices = [{ index: 0, message, finish_reason: this.#finishReason }];
    return JSON.stringify({ ...this.#head, object: "chat.completion", choices, usage: USAGE });
  }
}

export const errorBody = (message: string) => JSON.stringify({ error: { message, type: "scripted_error" } });
