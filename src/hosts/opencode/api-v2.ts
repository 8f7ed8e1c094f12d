import type { HostSession, SessionMessage, ToolCall } from "../../../types/model.js";
import {
  OpenCode,
  type SessionMessageAssistantTool,
  type SessionMessageInfo,
} from "../../../vendor/opencode-client.js";
import { sessionOf } from "./api.ts";

type Page<Item> = { data: readonly Item[]; cursor: { next?: string | null } };

/** The items of every page, the newest first. */
async function* paged<Item>(read: (cursor?: string) => Promise<Page<Item>>): AsyncGenerator<Item> {
  for (let page = await read(); page.data.length; page = await read(page.cursor.next)) {
    yield* page.data;
    if (!page.cursor.next) return;
  }
}

const textOf = (parts: readonly { type: string; text?: string }[], between = "") =>
  parts.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join(between);

function spoken(message: SessionMessageInfo): SessionMessage[] {
  if (message.type === "user") return [{ role: "user", text: message.text }];
  return message.type === "assistant" ? [{ role: "assistant", text: textOf(message.content) }] : [];
}

const callOf = ({ name, state }: SessionMessageAssistantTool): ToolCall => ({
  name,
  input: state.input,
  state: state.status === "streaming" ? "pending" : state.status,
  ...(state.status === "completed" && { output: textOf(state.content, "\n") }),
  ...(state.status === "error" && { error: state.error.message }),
});

export function connect(baseUrl: string, headers: Record<string, string>): { client: unknown; session: HostSession } {
  const client = OpenCode.make({ baseUrl, headers });
  const sessions = () => paged((cursor) => client.session.list({ cursor }));
  const session = sessionOf({
    async latest() {
      for await (const { id, parentID } of sessions()) if (!parentID) return id;
      return undefined;
    },
    children: async (parent) => (await Array.fromAsync(sessions())).filter(({ parentID }) => parentID === parent),
    isBusy: async (id) => id in (await client.session.active()),
    async history(sessionID) {
      const all = (await Array.fromAsync(paged((cursor) => client.message.list({ sessionID, cursor })))).reverse();
      const parts = all.flatMap((message) => (message.type === "assistant" ? message.content : []));
      return { messages: all.flatMap(spoken), toolCalls: parts.filter((part) => part.type === "tool").map(callOf) };
    },
  });
  return { client, session };
}
