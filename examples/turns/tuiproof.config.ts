import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: false,
  hosts: { v1: "opencode@1.18.34", v2: "opencode@2.0.15" },
  // The first turn makes a host load much of itself.
  timeouts: { stepMs: 20_000 },
});
