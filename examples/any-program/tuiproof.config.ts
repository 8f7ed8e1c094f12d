import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: false,
  hosts: {
    nvim: { command: ["nvim", "--clean", "+set mouse=a", "notes.txt"], ready: "first line" },
    bash: {
      command: ["bash", "--noprofile", "--norc"],
      ready: "ready> ",
      env: { PS1: "ready> ", MODEL_URL: "{model.url}" },
    },
  },
  files: { "notes.txt": "first line\n" },
  viewport: { cols: 80, rows: 24 },
});
