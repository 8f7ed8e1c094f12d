import { createSignal } from "solid-js";
// biome-ignore lint/correctness/noUnusedImports: tsc takes the types of JSX from OpenTui
import type { Key, Message, OpenTui, Options, Part, Renderer, V1, V2 } from "./host.js";

const [quota, setQuota] = createSignal("");

async function fetchQuota({ timeoutMs = 60_000 }: Options): Promise<string> {
  try {
    const response = await fetch("https://quota.example.test/v1/me", {
      headers: { authorization: `Bearer ${process.env.METER_TOKEN}` },
      signal: AbortSignal.timeout(timeoutMs),
    });
    if (response.status === 429) return `ask again in ${response.headers.get("retry-after")} s`;
    return response.ok ? `${Object(await response.json()).left} left` : `error ${response.status}`;
  } catch {
    return "no answer";
  }
}

/** Asks now, and again at each Ctrl+Y. */
function watchQuota({ keyInput }: Renderer, options: Options = {}): () => void {
  const refresh = () => {
    setQuota("asking");
    void fetchQuota(options).then(setQuota);
  };
  const onKey = (key: Key) => {
    if (!key.ctrl || key.name !== "y") return;
    key.preventDefault();
    key.stopPropagation();
    refresh();
  };
  refresh();
  keyInput.prependListener("keypress", onKey);
  return () => keyInput.off("keypress", onKey);
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

const tokensOf = ({ tokens }: Message) =>
  tokens ? sum([tokens.input, tokens.output, tokens.reasoning, tokens.cache.read, tokens.cache.write]) : 0;

function subagents(parts: Part[]): string {
  const calls = parts.filter(({ tool, name }) => tool === "task" || name === "subagent");
  return `${calls.filter(({ state }) => state?.status === "completed").length} of ${calls.length} done`;
}

const Quota = () => <text>Quota: {quota()}</text>;

const Meter = (props: { messages: Message[]; parts: Part[] }) => (
  <box>
    <text>Tokens: {sum(props.messages.map(tokensOf)).toLocaleString("en")}</text>
    <text>Cost: ${sum(props.messages.map(({ cost = 0 }) => cost)).toFixed(4)}</text>
    <text>Subagents: {subagents(props.parts)}</text>
    <Quota />
  </box>
);

export default {
  id: "meter",
  async tui({ slots, state, renderer, lifecycle }: V1, options?: Options) {
    const partsOf = (id: string) => state.session.messages(id).flatMap((message) => state.part(message.id));
    slots.register({
      slots: {
        home_bottom: () => <Quota />,
        sidebar_content: (_, props) => (
          <Meter messages={state.session.messages(props.session_id)} parts={partsOf(props.session_id)} />
        ),
      },
    });
    lifecycle.onDispose(watchQuota(renderer, options));
  },
  setup({ ui, data, renderer, options }: V2) {
    const { message } = data.session;
    const partsOf = (id: string) => message.list(id).flatMap(({ content = [] }) => content);
    ui.slot({ append: "home.footer", render: () => <Quota /> });
    ui.slot({
      append: "sidebar.content",
      render: (props) => <Meter messages={message.list(props.sessionID)} parts={partsOf(props.sessionID)} />,
    });
    return watchQuota(renderer, options);
  },
};
