// Explores vimlite with real Neovim, from PATH, as the invariant: tuiproof explore --config neovim.config.ts
import { defineConfig, type ExploreStep, expect } from "tuiproof";

const MOTIONS = ["h", "j", "k", "l", "0", "$", "w", "b", "gg", "G"];
// None deletes whole lines: after the last of the text, vimlite leaves an empty one, and Vim does not.
const CHANGES = ["x", "dw", "d$", "d0", "cwZ<Esc>", 'ci"Z<Esc>'];
const TEXTS = ["Aone two<Esc>", 'a, "a_b". <Esc>', "i  <Esc>", "A<C-j><Esc>", "a日本<Esc>"];

/** The text and the cursor that the same keys give in Neovim. */
function inNeovim(entries: string[]): { lines: string[]; row: number; col: number } {
  const script = `
    vim.cmd("set startofline noautoindent")
    for _, keys in ipairs(vim.json.decode(vim.env.ENTRIES)) do
      vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, true, true), "nx", false)
    end
    local before = vim.fn.getline("."):sub(1, vim.fn.col(".") - 1)
    local cursor = { row = vim.fn.line(".") - 1, col = vim.fn.strdisplaywidth(before) }
    io.write(vim.json.encode(vim.tbl_extend("error", { lines = vim.fn.getline(1, "$") }, cursor)))`;
  const command = ["nvim", "--clean", "-n", "--headless", "-c", `lua ${script}`, "-c", "qall!"];
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", NVIM_LOG_FILE: "/dev/null", ENTRIES: JSON.stringify(entries) };
  return JSON.parse(Bun.spawnSync(command, { env }).stdout.toString());
}

const sinceEmptied = (steps: ExploreStep[]) =>
  steps.slice(steps.findLastIndex(({ kind }) => kind === "empty") + 1).map((step) => ("text" in step ? step.text : ""));

export default defineConfig({
  hosts: { v2: "opencode@2.0.15", v1: "opencode@1.18.34" },
  explore: {
    only: true,
    keys: [...MOTIONS, ...CHANGES, ...TEXTS],
    setup: (app) => app.keys("<Esc>"),
    invariants: {
      async "as in Neovim"(app, steps) {
        const { lines, ...cursor } = inNeovim(sinceEmptied(steps));
        // More would scroll or wrap in the prompt.
        if (lines.length > 6 || lines.some((line) => Bun.stringWidth(line) > 60)) return;
        expect(app.prompt.lines()).toEqual(lines.map((line) => line.trimEnd()));
        await expect(app.prompt, "cursor").toHaveCursor(cursor, { timeoutMs: 1000 });
      },
    },
  },
});
