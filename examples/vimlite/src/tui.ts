import { type Editor, readDraft, writeDraft } from "./editor.ts";
import { type Draft, Vim } from "./vim.ts";

interface Key {
  name: string;
  sequence: string;
  ctrl: boolean;
  meta: boolean;
  preventDefault(): void;
  stopPropagation(): void;
}

interface Renderer {
  currentFocusedEditor: Editor | null;
  keyInput: Record<"prependListener" | "off", (event: "keypress" | "paste", listener: (key: Key) => void) => void>;
}

function attach(renderer: Renderer): () => void {
  const vims = new WeakMap<Editor, Vim>();
  // A burst of commands works on a draft, and reaches the host's editor as one edit.
  let open: { editor: Editor; draft: Draft; original: Draft["text"] } | undefined;

  const commit = () => {
    if (open) writeDraft(open.editor, open.draft, open.original);
    open = undefined;
  };

  const onKey = (key: Key) => {
    const editor = renderer.currentFocusedEditor;
    // A dialog's search field has a maxLength, and keeps its Escape.
    if (!editor || "maxLength" in editor) return;
    const vim = vims.get(editor) ?? new Vim();
    vims.set(editor, vim);
    const escapes = key.name === "escape" && vim.mode === "insert";
    const commands = vim.mode === "normal" && !key.ctrl && !key.meta && /^\P{Cc}/u.test(key.sequence);
    if (!escapes && !commands) {
      commit();
      if (key.name === "return") vims.delete(editor);
      return;
    }
    key.preventDefault();
    key.stopPropagation();
    if (!open) {
      const draft = readDraft(editor);
      open = { editor, draft, original: draft.text };
    }
    queueMicrotask(commit);
    if (escapes) vim.escape(open.draft);
    else vim.press(key.sequence, open.draft);
  };

  renderer.keyInput.prependListener("keypress", onKey);
  // A paste must land after the keys that came before it, even in the same read.
  renderer.keyInput.prependListener("paste", commit);
  return () => {
    renderer.keyInput.off("keypress", onKey);
    // Stryker disable next-line StringLiteral: with no keys there is nothing to commit
    renderer.keyInput.off("paste", commit);
  };
}

export default {
  id: "vimlite",
  async tui(api: { renderer: Renderer; lifecycle: { onDispose(dispose: () => void): void } }) {
    api.lifecycle.onDispose(attach(api.renderer));
  },
  setup: (context: { renderer: Renderer }) => attach(context.renderer),
};
