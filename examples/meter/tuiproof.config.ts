import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: { build: "node build.js" },
  hosts: { v1: "opencode@1.18.34", v2: "opencode@2.0.15" },
  // Wide enough for the sidebar.
  viewport: { cols: 140, rows: 40 },
  env: { METER_TOKEN: "made-up" },
  routes: { "https://quota.example.test/v1/me": () => Response.json({ left: 42 }) },
});
