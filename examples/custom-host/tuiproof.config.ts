import { defineConfig, defineHost } from "tuiproof";

const PROMPT = "liner>";

const liner = defineHost({
  kind: "liner",
  executable: "./liner.js",
  tools: ["node", "npm"],
  async prepare({ binary, sandbox, plugins, run }) {
    for (const { tarball } of plugins) await run(["npm", "install", "--prefix", sandbox.data, tarball]);
    const installed = plugins.map(({ manifest }) => `${sandbox.data}/node_modules/${manifest.name}`);
    return {
      command: [binary, ...installed],
      load: (output) =>
        plugins.every(({ manifest }) => output.includes(`loaded ${manifest.name}`))
          ? { state: "active", installed }
          : { state: "waiting" },
      ready: ({ lines }) => (lines.includes(PROMPT) ? { state: "ready" } : { state: "waiting", for: "the prompt" }),
    };
  },
  parts: {
    prompt: ({ lines, cursor: { row }, cols }) =>
      lines[row]?.startsWith(PROMPT) ? [{ row, from: PROMPT.length + 1, to: cols }] : undefined,
  },
});

export default defineConfig({ plugin: { path: "plugin" }, hosts: { liner } });
