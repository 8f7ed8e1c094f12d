import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import type { HostSession } from "../../../types/model.js";

const THROW = { throwOnError: true } as const;

export function connect(baseUrl: string, headers: Record<string, string>): { client: unknown; session: HostSession } {
  const client = createOpencodeClient({ baseUrl, headers });
  const latest = async () => (await client.session.list({ roots: true }, THROW)).data[0]?.id;
  const history = async () => {
    const sessionID = await latest();
    return sessionID ? (await client.session.messages({ sessionID }, THROW)).data : [];
  };
  const session: HostSession = {
    async status() {
      const status = (await client.session.status({}, THROW)).data[(await latest()) ?? ""];
      return status && status.type !== "idle" ? "busy" : "idle";
    },
    messages: async () =>
      (await history()).map(({ info, parts }) => ({
        role: info.role,
        text: parts.map((part) => (part.type === "text" && !part.synthetic ? part.text : "")).join(""),
      })),
    toolCalls: async () =>
      (await history())
        .flatMap(({ parts }) => parts)
        .flatMap((part) =>
          part.type === "tool" ? [{ name: part.tool, input: part.state.input, state: part.state.status }] : [],
        ),
  };
  return { client, session };
}
