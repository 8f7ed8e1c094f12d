import { defineConfig } from "tuiproof";

const mutation = (name: string, file: string, find: string, replace: string) => ({
  name,
  file: `src/${file}.ts`,
  find,
  replace,
});

// The root suite, and the further scenarios that it takes to kill every mutant.
export default defineConfig({
  hosts: { v1: "opencode@1.18.34", v2: "opencode@2.0.15" },
  scenarios: ["test/e2e/*.e2e.ts", "../../test/e2e/question.e2e.ts", "../../test/e2e/editing.e2e.ts"],
  mutations: [
    mutation("paste-ordering", "tui", 'renderer.keyInput.prependListener("paste", commit);', ""),
    mutation("key-ordering", "tui", "      commit();\n", ""),
    mutation("w-stays", "motions", "w: { to: nextWord }", "w: { to: (_, at) => at }"),
    mutation("b-stays", "motions", "b: { to: previousWord }", "b: { to: (_, at) => at }"),
    mutation("quotes-included", "motions", "[open + 1, close]", "[open, close + 1]"),
    mutation("no-undo", "vim", "this.#history.pop()", "{}"),
    mutation("escape-stays", "vim", "draft.cursor - 1);\n    this.mode", "draft.cursor);\n    this.mode"),
    mutation("cw-takes-space", "vim", 'operator + target === "cw"', "false"),
  ],
});
