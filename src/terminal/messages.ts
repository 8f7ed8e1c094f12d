import type { Terminal } from "@xterm/headless";
import type { Notification } from "../../types/screen.js";

export interface ClipboardListener {
  copied(text: string): void;
  /** The program asks for the content of this selection. */
  asked(selection: string): void;
}

const KEPT = 10_000;
const fromBase64 = (data: string) => Buffer.from(data, "base64").toString();

function cut(text: string): [string, string] {
  const at = text.indexOf(";");
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

/** Follows what a program tells the terminal besides its screen: titles, notifications and the clipboard. */
export class MessageWatcher {
  title = "";
  readonly titles: string[] = [];
  readonly notifications: Notification[] = [];
  #drafts = new Map<string, Notification>();

  constructor(terminal: Terminal, clipboard?: ClipboardListener) {
    const on = (code: number, handle: (data: string) => void) =>
      terminal.parser.registerOscHandler(code, (data) => {
        handle(data);
        return true;
      });
    terminal.onTitleChange((title) => {
      this.title = title;
      if (this.titles.length < KEPT) this.titles.push(title);
    });
    terminal.onBell(() => this.#notify({ via: "bell", title: "", body: "" }));
    on(9, (body) => {
      // ConEmu's numbered commands, such as progress, share this code.
      if (!/^\d{1,2}(;|$)/.test(body)) this.#notify({ via: "osc9", title: "", body });
    });
    on(777, (data) => {
      const [action, rest] = cut(data);
      const [title, body] = cut(rest);
      if (action === "notify") this.#notify({ via: "osc777", title, body });
    });
    on(99, (data) => this.#addChunk(...cut(data)));
    on(52, (data) => {
      const [selection, content] = cut(data);
      if (content === "?") clipboard?.asked(selection);
      else clipboard?.copied(fromBase64(content));
    });
  }

  #notify(notification: Notification): void {
    if (this.notifications.length < KEPT) this.notifications.push(notification);
  }

  /** kitty's notifications come in chunks that share an id. */
  #addChunk(metadata: string, payload: string): void {
    const {
      i: id = "",
      p: part = "title",
      d: done,
      e: encoded,
    } = Object.fromEntries(metadata.split(":").map((pair) => pair.split("=")));
    if (["?", "close", "alive"].includes(part)) return;
    const draft = this.#drafts.get(id) ?? { via: "osc99", title: "", body: "" };
    const text = encoded === "1" ? fromBase64(payload) : payload;
    if (part === "title") draft.title += text;
    if (part === "body") draft.body += text;
    if (done === "0") this.#drafts.set(id, draft);
    else {
      this.#drafts.delete(id);
      this.#notify(draft);
    }
  }
}
