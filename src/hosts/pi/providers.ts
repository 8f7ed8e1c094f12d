// The scripted model, as the providers of pi's `models.json`.
import type { HostContext } from "../../../types/host.js";
import type { OfferedModel, WireName } from "../../../types/model.js";
import { defaultOutput, providersOf } from "../../model/offers.ts";

const APIS: Record<WireName, string> = {
  "chat-completions": "openai-completions",
  messages: "anthropic-messages",
  responses: "openai-responses",
};

const entryOf = ({ id, name, context, output, cost }: OfferedModel) => ({
  id,
  name,
  contextWindow: context,
  maxTokens: output ?? (context && defaultOutput(context)),
  cost: cost && { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...cost },
});

export function providers({ models, modelUrl = "" }: HostContext): Record<string, unknown> {
  const entries = providersOf(models).map(({ provider, wire, models }) => {
    // Anthropic's client adds the version itself.
    const baseUrl = wire === "messages" ? new URL(modelUrl).origin : modelUrl;
    return [provider, { baseUrl, api: APIS[wire], apiKey: "unused", models: models.map(entryOf) }];
  });
  return Object.fromEntries(entries);
}

export const selection = ({ models: [first] }: HostContext) =>
  first && { defaultProvider: first.provider, defaultModel: first.id };
