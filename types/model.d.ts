export interface Question {
  question: string;
  /** The short label of the question's tab. */
  header?: string;
  options: (string | { label: string; description?: string })[];
  multiple?: boolean;
}

/** The scripted answer to one request. Its parts are streamed in order. */
export interface Reply {
  text(text: string): Reply;
  reasoning(text: string): Reply;
  /** Calls a tool. The host sends its result in a further request, which needs a reply too. */
  tool(name: string, input: unknown): Reply;
  /** Calls the host's shell tool, whatever its name. */
  shell(command: string): Reply;
  /** Calls the host's question tool. */
  question(question: Question | Question[]): Reply;
  question(question: string, options: Question["options"]): Reply;
  /** Keeps the stream open here until `release()`. */
  hold(): Reply;
  /** Drops the connection here. */
  disconnect(): Reply;
  /** Answers with this HTTP status in place of a stream. Only `hold()` may come before it. */
  error(status: number, message?: string): Reply;
  /** Resolves when the stream has reached the next unreleased hold. Rejects at its deadline. */
  readonly held: Promise<void>;
  /** Lets the stream go past the next unreleased hold. */
  release(): void;
  /** Whether the host hung up before the reply was complete. */
  readonly aborted: boolean;
}

export interface ModelMessage {
  role: string;
  content?: unknown;
  [key: string]: unknown;
}

export interface ModelRequest {
  messages: ModelMessage[];
  /** The tools on offer, as sent. */
  tools: { type?: string; function: { name: string; [key: string]: unknown } }[];
  /** The whole JSON body. */
  body: Record<string, unknown>;
  /** The text of the last message whose role is `user`. */
  lastUserText: string;
}

export interface Model {
  /** The OpenAI-compatible base URL, on loopback. */
  readonly url: string;
  /** Queues the answer to the next request of a turn. */
  reply(): Reply;
  /** Every request of a turn, in order. */
  readonly requests: readonly ModelRequest[];
  /** Requests outside a turn, such as for the title. They are answered without a script. */
  readonly sideRequests: readonly ModelRequest[];
}

export interface ToolCall {
  name: string;
  input: unknown;
  state: "pending" | "running" | "completed" | "error";
}

/** The host's own record of its latest conversation. */
export interface HostSession {
  status(): Promise<"idle" | "busy">;
  messages(): Promise<{ role: "user" | "assistant"; text: string }[]>;
  toolCalls(): Promise<ToolCall[]>;
}
