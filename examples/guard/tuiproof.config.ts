import { defineConfig } from "tuiproof";

export default defineConfig({ hosts: { v1: "opencode@1.18.34", v2: "opencode@2.0.15" } });
