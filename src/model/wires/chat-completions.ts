// OpenAI's chat completions.
import type { Usage } from "../../../types/model.js";
import {
  type Answer,
  type Content,
  lastUserTextOf,
  listOf,
  parametersOf,
  systemTextOf,
  textOf,
  toolNamesOf,
  toolsOf,
  totalsOf,
  trailing,
  type Wire,
} from "./wire.ts";

function usageOf(usage: Required<Usage>) {
  const { input, output, total, inputDetails, outputDetails } = totalsOf(usage);
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: total,
    prompt_tokens_details: inputDetails,
    completion_tokens_details: outputDetails,
  };
}

class Completion implements Answer {
  #calls: object[] = [];
  #text = { content: "", reasoning_content: "" };
  #head: { id: string; created: number; model: string };

  constructor(id: string, model: string) {
    this.#head = { id, created: Math.floor(Date.now() / 1000), model };
  }

  get #finishReason() {
    return this.#calls.length ? "tool_calls" : "stop";
  }

  #event(delta: object, usage?: object): string {
    const choices = [{ index: 0, delta, finish_reason: usage ? this.#finishReason : null }];
    return `data: ${JSON.stringify({ ...this.#head, object: "chat.completion.chunk", choices, usage })}\n\n`;
  }

  opening = () => this.#event({ role: "assistant" });

  add(content: Content): string {
    if (content.type === "tool") {
      const index = this.#calls.length;
      const call = { name: content.name, arguments: JSON.stringify(content.input ?? {}) };
      this.#calls.push({ index, id: `call_${this.#head.id}_${index}`, type: "function", function: call });
      return this.#event({ tool_calls: this.#calls.slice(-1) });
    }
    const field = content.type === "text" ? "content" : "reasoning_content";
    this.#text[field] += content.text;
    return this.#event({ [field]: content.text });
  }

  closing = (usage: Required<Usage>) => `${this.#event({}, usageOf(usage))}data: [DONE]\n\n`;

  whole(usage: Required<Usage>): object {
    const message = { role: "assistant", ...this.#text, ...(this.#calls.length > 0 && { tool_calls: this.#calls }) };
    const choices = [{ index: 0, message, finish_reason: this.#finishReason }];
    return { ...this.#head, object: "chat.completion", choices, usage: usageOf(usage) };
  }
}

export const chatCompletions: Wire = {
  path: "/chat/completions",
  read(body) {
    const messages = listOf(body.messages, "messages");
    return {
      messages,
      tools: toolsOf(body),
      toolNames: toolNamesOf(body),
      system: systemTextOf(messages),
      lastUserText: lastUserTextOf(messages),
      toolResults: trailing(messages, ({ role }) => role === "tool").map(({ content }) => textOf(content)),
      parameters: parametersOf({
        temperature: body.temperature,
        topP: body.top_p,
        topK: body.top_k,
        maxOutputTokens: body.max_completion_tokens ?? body.max_tokens,
        stop: body.stop && [body.stop].flat(),
        reasoningEffort: body.reasoning_effort,
      }),
    };
  },
  answer: (id, model) => new Completion(id, model),
  error: (_status, message) => ({ error: { message, type: "scripted_error" } }),
};
