// A request for the model, with what changed since the one before.
import { diffArrays } from "../../../vendor/diff.js";
import { count } from "../../base/text.ts";
import type { RequestPlace } from "../../evidence/schema.ts";
import { type Conversation, conversationOf, type Passage } from "../../model/conversation.ts";
import { foldedDiff } from "../diff.ts";
import type { Fold, RequestView } from "../page/data.ts";
import type { Pool } from "./pool.ts";
import type { StoredModelRequests } from "./stored.ts";

/** A text with what changed in it, if there was one before. */
export function textFold(title: string, text: string, before: string | undefined, texts: Pool<string>): Fold {
  const whole = { title, text: texts.indexOf(text) };
  if (before === undefined || before === text) return whole;
  const diff = foldedDiff(before.split("\n"), text.split("\n"));
  return { title, change: "changed", open: true, diff, inside: [{ ...whole, title: "All of it" }] };
}

function toolsFold(tools: Passage[], before: Passage[] | undefined, texts: Pool<string>): Fold {
  const named = (among: Passage[], { title }: Passage) => among.find((other) => other.title === title);
  const offered = tools.map((tool): Fold => {
    const earlier = before && named(before, tool);
    return { ...textFold(tool.title, tool.text, earlier?.text, texts), ...(before && !earlier && { change: "new" }) };
  });
  const gone = (before ?? []).filter((tool) => !named(tools, tool));
  const inside = [...offered, ...gone.map(({ title }): Fold => ({ title, change: "removed" }))];
  const changed = inside.some(({ change }) => change);
  return { title: count(tools.length, "tool"), inside, ...(changed && { change: "changed" }) };
}

function messageFolds(messages: Passage[], before: Passage[] | undefined, texts: Pool<string>): Fold[] {
  const foldOf = ({ title, text }: Passage): Fold => ({ title, text: texts.indexOf(text), open: true });
  if (!before) return messages.map(foldOf);
  const comparator = (a: Passage, b: Passage) => a.title === b.title && a.text === b.text;
  return diffArrays(before, messages, { comparator }).flatMap(({ added, removed, value }): Fold[] => {
    if (added || removed) return value.map((message) => ({ ...foldOf(message), change: added ? "new" : "removed" }));
    return [{ title: `${count(value.length, "message")}, as before`, inside: value.map(foldOf) }];
  });
}

function changesIn({ system, tools, settings }: Record<"system" | "tools" | "settings", Fold>, messages: Fold[]) {
  const of = (change: string) => messages.filter((message) => message.change === change).length;
  return [
    of("new") && `${count(of("new"), "message")} added`,
    of("removed") && `${count(of("removed"), "message")} removed`,
    system.change && "the system prompt changed",
    ...(tools.inside ?? []).map(({ title, change }) => change && `the tool ${title} is ${change}`),
    settings.change && "the settings changed",
  ].filter(Boolean);
}

/** Subagents take turns with their parent, so the one before is the latest that begins alike, if any does. */
function previousOf(all: Conversation[], index: number): number {
  const opening = all[index]?.messages[0]?.text;
  const alike = all.slice(0, index).findLastIndex(({ messages }) => messages[0]?.text === opening);
  return alike < 0 ? index - 1 : alike;
}

export function modelViews(stored: StoredModelRequests | undefined, texts: Pool<string>) {
  const lists = {
    requests: stored?.requests.map(conversationOf),
    sideRequests: stored?.sideRequests.map(conversationOf),
  };
  return ({ list, index }: RequestPlace): RequestView | undefined => {
    const all = (list !== "refused" && lists[list]) || [];
    const request = all[index];
    if (!request) return undefined;
    const previous = list === "requests" ? previousOf(all, index) : -1;
    const before = all[previous];
    const system = textFold("System prompt", request.system, before?.system, texts);
    const tools = toolsFold(request.tools, before?.tools, texts);
    const settings = textFold("Settings", request.settings, before?.settings, texts);
    const messages = messageFolds(request.messages, before?.messages, texts);
    const changes = changesIn({ system, tools, settings }, messages);
    if (before && before.model !== request.model) changes.push(`the model was ${before.model}`);
    return {
      title: `${list === "requests" ? `Request ${index + 1}` : "A request outside a turn"}, to ${request.model}`,
      changes: before && `Since request ${previous + 1}: ${changes.join("; ") || "nothing changed"}.`,
      folds: [settings, system, tools, ...messages],
    };
  };
}
