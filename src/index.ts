import type * as api from "../types/index.js";

export { expect } from "./scenario/expect.ts";
export { scenario } from "./scenario/registry.ts";

export const defineConfig: typeof api.defineConfig = (config) => config;

export const defineHost: typeof api.defineHost = (host) => host;

export const launch: typeof api.launch = async (options) => (await import("./scenario/launch.ts")).launch(options);
