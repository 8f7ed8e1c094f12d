import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: { path: "examples/vimlite" },
  hosts: { v1: "opencode@1.18.34", v2: "opencode@2.0.15" },
  scenarios: "test/e2e/**/*.e2e.ts",
});
