import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { LaunchedApp } from "../../types/app.js";
import type { LaunchOptions } from "../../types/config.js";
import { Fault } from "../base/errors.ts";
import { remove } from "../base/files.ts";
import { Stop } from "../base/stop.ts";
import { selectHosts } from "../config/host-entry.ts";
import { checkLaunchOptions } from "../config/schema.ts";
import { loadSettings, settingsOf } from "../config/settings.ts";
import { Journal } from "../evidence/journal.ts";
import { judge } from "../evidence/status.ts";
import { makeRunFolder } from "../sandbox/location.ts";
import { Preparation } from "../session/preparation.ts";
import { HostApp } from "./app.ts";
import { conclude, type Result } from "./conclude.ts";
import { Execution } from "./execution.ts";
import { closingChecks } from "./perform.ts";
import { provideSelf } from "./self.ts";

export async function launch(given: LaunchOptions): Promise<LaunchedApp> {
  const { config, host, noPlugin, updateSnapshots = false, ...options } = checkLaunchOptions(given, "launch()");
  provideSelf();
  const settings = typeof config === "object" ? settingsOf(config, process.cwd()) : await loadSettings(config);
  const [entry] = selectHosts(settings.hosts, [host]);
  if (!entry) throw new Fault("launch() needs a host.");
  const never = new Stop().signal;
  const folder = makeRunFolder(undefined, settings.root, entry.host.configNames ?? []);
  const preparation = new Preparation(settings, {
    signal: never,
    warn: (message) => console.warn(`tuiproof: ${message}`),
  });
  let execution: Execution;
  try {
    const plan = await preparation.plan(entry, noPlugin ? false : settings.plugin, options, join(folder, "work"));
    const evidence = join(folder, "evidence");
    mkdirSync(evidence);
    execution = new Execution({ plan, journal: new Journal("launch"), evidence, updateSnapshots });
  } catch (error) {
    preparation[Symbol.dispose]();
    remove(folder);
    throw error;
  }

  /** The evidence is kept when this throws, or when a failed checkpoint is what ended the caller's work. */
  const end = async (thrown?: unknown) => {
    using _ = preparation;
    const result: Result = thrown ? judge(thrown) : { status: "passed", error: null };
    const { error, checkpoints } = await conclude(execution, result, never);
    const where = `Evidence: ${execution.setup.evidence}`;
    if (!error) return checkpoints.at(-1)?.status === "failed" ? console.warn(`tuiproof: ${where}`) : remove(folder);
    const message = `${error.message}\n${where}`;
    throw thrown instanceof Error ? Object.assign(thrown, { message }) : new Fault(message);
  };
  await execution.start().catch(end);

  let closed: Promise<void> | undefined;
  const close = () => {
    // The caller has had a failed step's error already, and may have expected it.
    const checks = execution.failure ? Promise.resolve() : undefined;
    closed ??= (checks ?? closingChecks(execution)).then(() => end(), end);
    return closed;
  };
  return Object.assign(new HostApp(execution), { close, [Symbol.asyncDispose]: close });
}
