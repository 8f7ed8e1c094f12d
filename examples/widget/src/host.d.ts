// What the widget uses of the hosts' typings, @opencode-ai/plugin/tui and @opencode/plugin/tui.
export type Message = { title: string; message: string };
export type Key = { name: string; ctrl: boolean; preventDefault(): void; stopPropagation(): void };

export interface Shared {
  renderer: {
    keyInput: Record<"prependListener" | "off", (event: "keypress", listener: (key: Key) => void) => void>;
    copyToClipboardOSC52(text: string): void;
  };
  attention: { notify(input: Message & { sound: false; notification: { when: "blurred" } }): unknown };
}

export interface V1 extends Shared {
  slots: { register(plugin: { slots: Record<string, () => unknown> }): void };
  ui: {
    toast(input: Message): void;
    dialog: { replace(render: () => unknown): void };
    DialogAlert(props: Message): unknown;
  };
  lifecycle: { onDispose(dispose: () => void): void };
}

export interface V2 extends Shared {
  ui: {
    slot(claim: { append: string; render(): unknown }): void;
    toast: { show(input: Message): void };
    dialog: { alert(input: Message): unknown };
  };
}

/** The elements of OpenTUI that the widget draws with. */
export namespace OpenTui.JSX {
  export type IntrinsicElements = Record<"box" | "text" | "b", Record<string, unknown>>;
}
