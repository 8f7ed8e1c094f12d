// The public API. The source is checked against these files, so authors never compile the source.
import type { App, LaunchedApp } from "./app.js";
import type { Config, LaunchOptions, ScenarioOptions } from "./config.js";
import type { Expect } from "./expect.js";
import type { Host } from "./host.js";

export type * from "./app.js";
export type * from "./config.js";
export type * from "./expect.js";
export type * from "./host.js";
export type * from "./model.js";
export type * from "./screen.js";

export type ScenarioBody = (app: App) => unknown;

/** Gives a config its types. Export the result as the default of `tuiproof.config.ts`. */
export function defineConfig(config: Config): Config;

/**
 * Describes a program that tuiproof does not know, for the config's `hosts`.
 * @experimental It may change in any release.
 */
export function defineHost(host: Host): Host;

/** One test, on a host process and a sandbox of its own. Run it with `tuiproof run`. */
export function scenario(name: string, body: ScenarioBody): void;
export function scenario(name: string, options: ScenarioOptions, body: ScenarioBody): void;

/** Starts a host for any Bun script or test: `await using app = await launch({ host: "v2" })`. */
export function launch(options: LaunchOptions): Promise<LaunchedApp>;

export const expect: Expect;
