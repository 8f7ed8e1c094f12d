import { createOpencodeClient, type ToolPart } from "@opencode-ai/sdk/v2/client";
import type { HostSession, ToolCall } from "../../../types/model.js";
import { sessionOf } from "./api.ts";

const THROW = { throwOnError: true } as const;

const callOf = ({ tool, state }: ToolPart): ToolCall => ({
  name: tool,
  input: state.input,
  state: state.status,
  ...(state.status === "completed" && { output: state.output }),
  ...(state.status === "error" && { error: state.error }),
});

export function connect(baseUrl: string, headers: Record<string, string>): { client: unknown; session: HostSession } {
  const client = createOpencodeClient({ baseUrl, headers });
  const session = sessionOf({
    latest: async () => (await client.session.list({ roots: true }, THROW)).data[0]?.id,
    children: async (sessionID) => (await client.session.children({ sessionID }, THROW)).data,
    isBusy: async (id) => ((await client.session.status({}, THROW)).data[id]?.type ?? "idle") !== "idle",
    async history(sessionID) {
      const { data } = await client.session.messages({ sessionID }, THROW);
      return {
        messages: data.map(({ info, parts }) => ({
          role: info.role,
          text: parts.map((part) => (part.type === "text" && !part.synthetic ? part.text : "")).join(""),
        })),
        toolCalls: data.flatMap(({ parts }) => parts.filter((part) => part.type === "tool").map(callOf)),
      };
    },
  });
  return { client, session };
}
