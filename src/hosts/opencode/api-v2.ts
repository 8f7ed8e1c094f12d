import { OpenCode } from "@opencode/client";
import type { HostSession } from "../../../types/model.js";

export function connect(baseUrl: string, headers: Record<string, string>): { client: unknown; session: HostSession } {
  const client = OpenCode.make({ baseUrl, headers });
  const latest = async () => (await client.session.list()).data.find(({ parentID }) => !parentID)?.id;
  const history = async () => {
    const sessionID = await latest();
    if (!sessionID) return [];
    let page = await client.message.list({ sessionID });
    const newestFirst = [...page.data];
    while (page.data.length && page.cursor.next) {
      page = await client.message.list({ sessionID, cursor: page.cursor.next });
      newestFirst.push(...page.data);
    }
    return newestFirst.reverse();
  };
  const session: HostSession = {
    status: async () => (((await latest()) ?? "") in (await client.session.active()) ? "busy" : "idle"),
    messages: async () =>
      (await history()).flatMap((message): Awaited<ReturnType<HostSession["messages"]>> => {
        if (message.type === "user") return [{ role: "user", text: message.text }];
        if (message.type !== "assistant") return [];
        return [
          { role: "assistant", text: message.content.map((part) => (part.type === "text" ? part.text : "")).join("") },
        ];
      }),
    toolCalls: async () =>
      (await history())
        .flatMap((message) => (message.type === "assistant" ? message.content : []))
        .flatMap((part) => {
          if (part.type !== "tool") return [];
          const { status, input } = part.state;
          return [{ name: part.name, input, state: status === "streaming" ? "pending" : status }];
        }),
  };
  return { client, session };
}
