import { fileURLToPath } from "node:url";
import type { HostContext, HostLaunch, LoadState } from "../../../types/host.js";
import { readLog } from "../../base/files.ts";
import { basicAuth, ENV, serverPlugins, specOf, writeConfig } from "./common.ts";
import { errorLines, hostLog, parseLogLine } from "./log.ts";
import { pluginErrors } from "./plugin-errors.ts";
import { placeProbe } from "./probe.ts";
import { readiness } from "./readiness.ts";

/** Built-in plugins that look for model servers on ports 11434, 1234 and 8000. A leading minus removes one. */
const LOCAL_DISCOVERY = ["ollama", "lmstudio", "vllm"].map((name) => `-opencode.provider.${name}`);

/** v2 says "completed" of stages that got nowhere, so only a completed `setup` shows that a plugin is active. */
export function loadState(plugins: { spec: string; name: string }[], log: string): LoadState {
  const lines = log.slice(0, log.lastIndexOf("\n") + 1).split("\n");
  const events = lines
    .filter((line) => line.includes("component=plugin") && line.includes("role=cli"))
    .map(parseLogLine);
  const end = events.findIndex(({ message }) => message === "plugin reconciliation completed");
  if (end < 0) {
    const last = events.at(-1);
    return {
      state: last?.stage === "prepare" && last.message === "plugin operation started" ? "installing" : "waiting",
    };
  }
  const installed: string[] = [];
  for (const [plugin, { spec, name }] of plugins.entries()) {
    const own = events.slice(0, end).filter(({ target }) => target === spec);
    const entrypoint = own.find((event) => event.entrypoint)?.entrypoint;
    if (
      !entrypoint ||
      !own.some(({ message, stage }) => message === "plugin operation completed" && stage === "setup")
    ) {
      const failed = own.find(({ message }) => message === "plugin operation failed");
      const error = failed
        ? `${failed.stage} failed: ${failed.error}`
        : `it stopped after the ${own.at(-1)?.stage} stage, with no error`;
      return { state: "failed", plugin, error };
    }
    const path = fileURLToPath(entrypoint);
    const folder = `/node_modules/${name}`;
    installed.push(path.slice(0, path.lastIndexOf(`${folder}/`)) + folder);
  }
  return { state: "active", installed };
}

export async function prepareV2(context: HostContext): Promise<HostLaunch> {
  const { sandbox, plugins, binary } = context;
  const consoleLog = placeProbe("console-log", sandbox.root);
  const entry = (plugin: HostContext["plugins"][number]) => ({ package: specOf(plugin), options: plugin.options });
  writeConfig(context, { plugins: [...LOCAL_DISCOVERY, ...serverPlugins(context).map(entry)] }, "cli", {
    animations: false,
    plugins: [{ package: consoleLog.folder, options: consoleLog.options }, ...plugins.map(entry)],
  });
  const password = crypto.randomUUID();
  const env = { ...ENV, OPENCODE_LOG_LEVEL: "DEBUG", ...(context.api && { OPENCODE_PASSWORD: password }) };
  const server = [binary, "serve", "--stdio", "--hostname", "127.0.0.1", "--port", "0"];
  const url: string | undefined = context.api ? JSON.parse(await context.serve(server, env)).url : undefined;
  // After a restart the log still has the earlier start's lines.
  const earlier = hostLog(sandbox).length;
  const wanted = plugins.map((plugin) => ({ spec: specOf(plugin), name: plugin.manifest.name }));
  return {
    command: url ? [binary, "--server", url] : [binary, "--standalone"],
    env,
    profile: "opentui",
    probes: { [consoleLog.name]: consoleLog.sha256 },
    load: () => loadState(wanted, hostLog(sandbox).slice(earlier)),
    ready: readiness({ connectDialog: false }),
    errors: () => errorLines(hostLog(sandbox)),
    pluginErrors: pluginErrors(context, consoleLog.options.errors),
    pluginLog: () => readLog(consoleLog.file),
    connect: async () => (await import("./api-v2.ts")).connect(url ?? "", basicAuth(password)),
  };
}
