import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { HostContext, HostLaunch, LoadState } from "../../../types/host.js";
import { readJson, readLog, writeJson } from "../../base/files.ts";
import { basicAuth, configPath, ENV, installFolder, serverPlugins, specOf, writeConfig } from "./common.ts";
import { errorLines, hostLog } from "./log.ts";
import { pluginErrors } from "./plugin-errors.ts";
import { placeProbe } from "./probe.ts";
import { readiness } from "./readiness.ts";

type Listed = { spec: string; target: string; active: boolean };

/** v1 gives the reason for a failure on its console alone, mostly without the plugin's name. */
export function loadState(specs: string[], listed: Listed[], consoleLog: string): LoadState {
  const entries = specs.map((spec) => listed.find((entry) => entry.spec === spec && entry.active));
  const plugin = entries.indexOf(undefined);
  if (plugin < 0) return { state: "active", installed: entries.map((entry) => entry?.target ?? "") };
  const [, reason = ""] = /\[tui\.plugin\] (.*?)(?:,\[object Object\]| \{$|$)/m.exec(consoleLog) ?? [];
  return { state: "failed", plugin, error: reason.trim() };
}

function seed({ sandbox }: HostContext): void {
  // With both of these v1 does not install its plugin typings, which would hold up the screen.
  mkdirSync(configPath(sandbox, "node_modules"), { recursive: true });
  writeJson(configPath(sandbox, "package-lock.json"), {
    packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
  });
  const state = join(sandbox.state, "opencode/kv.json");
  mkdirSync(join(state, ".."), { recursive: true });
  writeJson(state, { animations_enabled: false, ...(existsSync(state) ? (readJson(state) as object) : {}) });
}

export function prepareV1(context: HostContext): HostLaunch {
  const { sandbox, plugins, binary, version } = context;
  const consoleLog = placeProbe("console-log", sandbox.root);
  const state = placeProbe("load-state", sandbox.root);
  const entry = (plugin: HostContext["plugins"][number]) => [specOf(plugin), plugin.options];
  const probe = ({ folder, options }: typeof state) => [join(folder, "tui.js"), options];
  writeConfig(context, { plugin: serverPlugins(context).map(entry) }, "tui", {
    plugin: [probe(consoleLog), ...plugins.map(entry), probe(state)],
  });
  seed(context);
  const reported = () => readJson(state.file) as { plugins: Listed[]; url?: string };
  const password = crypto.randomUUID();
  return {
    // A port that we chose could be taken before the host binds it, so the host chooses, and the probe tells which.
    command: context.api ? [binary, "--hostname", "127.0.0.1", "--port", "0"] : [binary],
    env: { ...ENV, ...(context.api && { OPENCODE_SERVER_PASSWORD: password }) },
    profile: "opentui",
    probes: { [consoleLog.name]: consoleLog.sha256, [state.name]: state.sha256 },
    load() {
      if (existsSync(state.file)) return loadState(plugins.map(specOf), reported().plugins, readLog(consoleLog.file));
      const installed = plugins.every((plugin) =>
        existsSync(join(installFolder(plugin, sandbox, version), "package-lock.json")),
      );
      return { state: installed ? "waiting" : "installing" };
    },
    ready: readiness({ connectDialog: !context.modelUrl }),
    errors: () => errorLines(hostLog(sandbox)),
    pluginErrors: pluginErrors(context, consoleLog.options.errors),
    pluginLog: () => readLog(consoleLog.file),
    connect: async () => (await import("./api-v1.ts")).connect(reported().url ?? "", basicAuth(password)),
  };
}
