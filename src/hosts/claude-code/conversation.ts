// `app.session`, from the files in which the host keeps its conversations.
import { join } from "node:path";
import type { ChildSession, HostSession, SessionMessage, ToolCall } from "../../../types/model.js";
import { readerOf } from "./contents.ts";
import { asList, asTable, parseTable, type Table } from "./json.ts";
import { textsOf, withoutPasteMarks } from "./model.ts";

const scan = (folder: string, pattern: string) => [...new Bun.Glob(pattern).scanSync({ cwd: folder, dot: true })];

/** What the host says of itself while it runs. A killed one leaves its file behind. */
export function liveRecord(home: string): { pid?: number; sessionId?: string; status?: string } {
  const records = scan(home, ".claude/sessions/*.json").map((path) => parseTable(readerOf(home)(path)));
  return records.toSorted((a, b) => Number(a.startedAt) - Number(b.startedAt)).at(-1) ?? {};
}

/** A command is kept in tags, and what it printed counts as the user's too. */
function asTyped(text: string): string {
  const tag = (name: string) => new RegExp(`<${name}>(.*?)</${name}>`, "s").exec(text)?.[1];
  const command = tag("command-name");
  if (command) return `${command} ${tag("command-args") ?? ""}`.trim();
  return text.startsWith("<local-command-") ? "" : withoutPasteMarks(text);
}

function callOf({ id, name, input }: Table, results: Table[]): ToolCall {
  const call = { name: `${name}`, input };
  const result = results.find(({ tool_use_id }) => tool_use_id === id);
  if (!result) return { ...call, state: "running" };
  const text = textsOf(result.content).join("\n");
  return result.is_error ? { ...call, state: "error", error: text } : { ...call, state: "completed", output: text };
}

export function historyOf(jsonl = ""): { messages: SessionMessage[]; toolCalls: ToolCall[] } {
  const spoken = jsonl
    .split("\n")
    .map(parseTable)
    .filter(({ type, isMeta }) => (type === "user" || type === "assistant") && !isMeta)
    .map(({ message }) => asTable(message));
  const blocks = (type: string) =>
    spoken.flatMap(({ content }) => asList(content).map(asTable)).filter((block) => block.type === type);
  const messages = spoken.flatMap(({ role, content }): SessionMessage[] => {
    const text = textsOf(content).join("\n");
    return [role === "user" ? { role, text: asTyped(text) } : { role: "assistant", text }];
  });
  const results = blocks("tool_result");
  return {
    messages: messages.filter(({ text }) => text),
    toolCalls: blocks("tool_use").map((use) => callOf(use, results)),
  };
}

export function sessionOf(home: string): HostSession {
  const read = readerOf(home);
  const files = (pattern: string) => scan(home, join(".claude/projects/*", `${liveRecord(home).sessionId}${pattern}`));
  const history = () => historyOf(files(".jsonl").map(read)[0]);
  const childOf = (path: string): ChildSession & { started: string } => {
    // The status comes first, so that an idle one's history is whole.
    const { description = "", finished } = parseTable(read(path.replace(/jsonl$/, "meta.json")));
    const jsonl = read(path) ?? "";
    return {
      id: /agent-([^/]+)\.jsonl$/.exec(path)?.[1] ?? "",
      title: `${description}`,
      status: finished ? "idle" : "busy",
      started: /"timestamp":"([^"]+)"/.exec(jsonl)?.[1] ?? "",
      ...historyOf(jsonl),
    };
  };
  return {
    status: async () => ((liveRecord(home).status ?? "idle") === "idle" ? "idle" : "busy"),
    messages: async () => history().messages,
    toolCalls: async () => history().toolCalls,
    children: async () =>
      files("/subagents/agent-*.jsonl")
        .map(childOf)
        .toSorted((a, b) => a.started.localeCompare(b.started))
        .map(({ started: _, ...child }) => child),
  };
}
