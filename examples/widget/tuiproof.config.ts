import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: { build: "node build.js" },
  hosts: { v1: "opencode@1.18.34", v2: "opencode@2.0.15" },
  // Notifications are off until a user turns them on.
  hostConfig: { tui: { attention: { enabled: true } }, cli: { attention: { notifications: true } } },
});
