import type { ModelOptions, OfferedModel, WireName } from "../../types/model.js";
import { Fault } from "../base/errors.ts";

/** What these providers speak. A host may insist on it, and their plugins expect it. */
const OWN_WIRES: Record<string, WireName> = {
  anthropic: "messages",
  openai: "responses",
  xai: "responses",
  meta: "responses",
};

export interface ModelDefaults {
  id: string;
  wire: WireName;
}

/** The models of a scenario's `model`, with what it leaves out filled in. The first is selected. */
export function offeredModels(option: true | ModelOptions | ModelOptions[], defaults: ModelDefaults): OfferedModel[] {
  const models = (option === true ? [{}] : [option].flat()).map((given: ModelOptions): OfferedModel => {
    const { provider = "scripted", id = defaults.id, name = id, fromPlugin = false } = given;
    const wire = given.wire ?? (Object.hasOwn(OWN_WIRES, provider) ? OWN_WIRES[provider] : undefined) ?? defaults.wire;
    return { ...given, provider, id, name, wire, fromPlugin };
  });
  for (const [index, { provider, id, wire, fromPlugin }] of models.entries()) {
    const siblings = models.slice(0, index).filter((other) => other.provider === provider);
    if (siblings.some((other) => other.id === id))
      throw new Fault(`model: two are ${provider}/${id}. Give each an id.`);
    if (siblings.some((other) => other.wire !== wire || other.fromPlugin !== fromPlugin))
      throw new Fault(`model: those of the provider "${provider}" must agree on wire and fromPlugin.`);
  }
  return models;
}

/** The providers that the host must be told of, each with its models. */
export function providersOf(models: OfferedModel[]): { provider: string; wire: WireName; models: OfferedModel[] }[] {
  const ours = models.filter(({ fromPlugin }) => !fromPlugin);
  return ours
    .filter((model) => model === ours.find(({ provider }) => provider === model.provider))
    .map(({ provider, wire }) => ({ provider, wire, models: ours.filter((model) => model.provider === provider) }));
}

/** A host keeps room for an answer, and its own default would leave none of a small window. */
export const defaultOutput = (context = 0) => Math.min(32_000, Math.ceil(context / 10));
