// What the meter uses of the hosts' typings, @opencode-ai/plugin/tui and @opencode/plugin/tui.
export type Options = { timeoutMs?: number };
export type Key = { name: string; ctrl: boolean; preventDefault(): void; stopPropagation(): void };
export type Renderer = {
  keyInput: Record<"prependListener" | "off", (event: "keypress", listener: (key: Key) => void) => void>;
};

/** Only the assistant's messages have these. */
export interface Message {
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export type Part = { tool?: string; name?: string; state?: { status: string } };

export interface V1 {
  renderer: Renderer;
  slots: {
    register(plugin: { slots: Record<string, (context: unknown, props: { session_id: string }) => unknown> }): void;
  };
  state: { session: { messages(id: string): (Message & { id: string })[] }; part(messageId: string): Part[] };
  lifecycle: { onDispose(dispose: () => void): void };
}

export interface V2 {
  options: Options;
  renderer: Renderer;
  ui: { slot(claim: { append: string; render(props: { sessionID: string }): unknown }): void };
  data: { session: { message: { list(id: string): (Message & { content?: Part[] })[] } } };
}

/** The elements of OpenTUI that the meter draws with. */
export namespace OpenTui.JSX {
  export type IntrinsicElements = Record<"box" | "text", Record<string, unknown>>;
}
