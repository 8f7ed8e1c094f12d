import type * as api from "../types/index.js";

export { afterEach, beforeEach, describe, scenario } from "./scenario/declare.ts";
export { expect } from "./scenario/expect.ts";

export const defineConfig: typeof api.defineConfig = (config) => config;

export const defineHost: typeof api.defineHost = (host) => host;

export const launch: typeof api.launch = async (options) => (await import("./scenario/launch.ts")).launch(options);
