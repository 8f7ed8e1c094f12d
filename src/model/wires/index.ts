import type { ModelRequest, WireName } from "../../../types/model.js";
import { chatCompletions } from "./chat-completions.ts";
import { messages } from "./messages.ts";
import { responses } from "./responses.ts";
import type { Wire } from "./wire.ts";

export const WIRES: Record<WireName, Wire> = { "chat-completions": chatCompletions, messages, responses };
export const WIRE_NAMES = Object.keys(WIRES) as WireName[];

export const wireAt = (path: string) => WIRE_NAMES.find((name) => path.endsWith(WIRES[name].path));

export function readRequest(wire: WireName, json: string, headers: Record<string, string>): ModelRequest {
  const body = Object(JSON.parse(json));
  return { ...WIRES[wire].read(body), body, wire, headers, model: `${body.model ?? ""}` };
}
