import type { SessionOptions, SharedOptions, Timeouts } from "../../types/config.js";
import { mergeSettings } from "../hosts/settings.ts";
import { toolsByName } from "../sandbox/sandbox.ts";

const TIMEOUTS: Timeouts = {
  stepMs: 5000,
  startupMs: 30_000,
  installMs: 120_000,
  cleanupMs: 10_000,
  scenarioMs: 240_000,
};

export const timeoutsOf = (...layers: SharedOptions[]): Timeouts =>
  Object.assign({}, TIMEOUTS, ...layers.map(({ timeouts }) => JSON.parse(JSON.stringify(timeouts ?? {}))));

/** A scenario's options over the config's, with the defaults filled in. */
export function resolveOptions(config: SharedOptions, own: SessionOptions) {
  return {
    env: { ...config.env, ...own.env },
    tools: { ...toolsByName(config.tools), ...toolsByName(own.tools) },
    files: { ...config.files, ...own.files },
    home: { ...config.home, ...own.home },
    hostConfig: mergeSettings(config.hostConfig, own.hostConfig),
    alongside: [...(config.alongside ?? []), ...(own.alongside ?? [])].map((other) =>
      typeof other === "string" ? { spec: other } : other,
    ),
    setup: [config.setup, own.setup].filter((hook) => hook !== undefined),
    settle: own.settle ?? config.settle,
    viewport: own.viewport ?? config.viewport ?? { cols: 110, rows: 34 },
    keyboard: own.keyboard ?? config.keyboard ?? "auto",
    timeouts: timeoutsOf(config, own),
    pluginOptions: own.pluginOptions,
    model: own.model ?? false,
    api: own.api ?? own.model ?? false,
  };
}

export type Options = ReturnType<typeof resolveOptions>;
