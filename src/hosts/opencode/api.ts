// `app.session`, from what either generation's API can tell of any one conversation.
import type { HostSession, SessionMessage, ToolCall } from "../../../types/model.js";

export interface Conversations {
  /** The id of the latest that is no subagent's. */
  latest(): Promise<string | undefined>;
  children(parent: string): Promise<{ id: string; title?: string; time: { created: number } }[]>;
  isBusy(id: string): Promise<boolean>;
  history(id: string): Promise<{ messages: SessionMessage[]; toolCalls: ToolCall[] }>;
}

export function sessionOf({ latest, children, isBusy, history }: Conversations): HostSession {
  const statusOf = async (id: string | undefined) => (id && (await isBusy(id)) ? "busy" : "idle");
  const latestHistory = async () => {
    const id = await latest();
    return id ? await history(id) : { messages: [], toolCalls: [] };
  };
  return {
    status: async () => await statusOf(await latest()),
    messages: async () => (await latestHistory()).messages,
    toolCalls: async () => (await latestHistory()).toolCalls,
    async children() {
      const parent = await latest();
      const oldestFirst = (parent ? await children(parent) : []).toSorted((a, b) => a.time.created - b.time.created);
      // The status comes first, so that an idle one's history is whole.
      return await Promise.all(
        oldestFirst.map(async ({ id, title = "" }) => ({
          id,
          title,
          status: await statusOf(id),
          ...(await history(id)),
        })),
      );
    },
  };
}
