import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: { options: { key: "<Space>x" } },
  hosts: { neovim: "neovim@0.12.2" },
  files: { "list.md": "- [ ] milk\n- [x] bread\n- [ ] tea\n" },
  hostConfig: { args: ["list.md"] },
  viewport: { cols: 60, rows: 16 },
  mutations: [
    {
      name: "no-highlight",
      file: "lua/ticks/init.lua",
      find: 'hl_group = "TicksDone"',
      replace: 'hl_group = "Normal"',
    },
    { name: "never-unticks", file: "lua/ticks/init.lua", find: 'and " " or "x"', replace: 'and "x" or "x"' },
  ],
});
