import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSignal } from "solid-js";
// biome-ignore lint/correctness/noUnusedImports: tsc takes the types of JSX from OpenTui
import type { Key, Message, OpenTui, Shared, V1, V2 } from "./host.js";

const STORE = join(process.env.XDG_STATE_HOME ?? join(process.env.HOME ?? "", ".local/state"), "widget-count");
const [count, setCount] = createSignal(existsSync(STORE) ? Number(readFileSync(STORE, "utf8")) : 0);

function add(amount: number): void {
  writeFileSync(STORE, String(setCount(count() + amount)));
}

const Counter = () => (
  <box
    flexDirection="row"
    gap={1}
    onMouseScroll={({ scroll }: { scroll: { direction: string } }) => add(scroll.direction === "up" ? 1 : -1)}
  >
    <text fg={count() % 2 ? "#ff8800" : "#00aaff"}>
      <b>Count: {count()}</b>
    </text>
    {/* biome-ignore lint/a11y/noStaticElementInteractions: this is a terminal's text, not a page's */}
    <text selectable={false} onMouseDown={() => add(1)}>
      [+]
    </text>
  </box>
);

function bindKeys(
  { renderer, attention }: Shared,
  ui: Record<"toast" | "alert", (message: Message) => void>,
): () => void {
  const message = (): Message => ({ title: "Widget", message: `The count is ${count()}` });
  const actions: Record<string, () => unknown> = {
    y: () => add(1),
    l: () => ui.alert(message()),
    g() {
      renderer.copyToClipboardOSC52(String(count()));
      ui.toast({ title: "Widget", message: `Copied ${count()}` });
    },
    n: () => attention.notify({ ...message(), sound: false, notification: { when: "blurred" } }),
  };
  const onKey = (key: Key) => {
    const action = key.ctrl && actions[key.name];
    if (!action) return;
    key.preventDefault();
    key.stopPropagation();
    action();
  };
  renderer.keyInput.prependListener("keypress", onKey);
  return () => renderer.keyInput.off("keypress", onKey);
}

export default {
  id: "widget",
  async tui(api: V1) {
    const { ui } = api;
    api.slots.register({ slots: { home_bottom: () => <Counter />, sidebar_content: () => <Counter /> } });
    api.lifecycle.onDispose(
      bindKeys(api, { toast: ui.toast, alert: (message) => ui.dialog.replace(() => ui.DialogAlert(message)) }),
    );
  },
  setup(context: V2) {
    const { ui } = context;
    for (const append of ["home.footer", "sidebar.content"]) ui.slot({ append, render: () => <Counter /> });
    return bindKeys(context, {
      toast: (message) => ui.toast.show(message),
      alert: (message) => ui.dialog.alert(message),
    });
  },
};
