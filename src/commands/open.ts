import type { PluginConfig } from "../../types/config.js";
import type { Exit, Viewport } from "../../types/screen.js";
import { Failure, Fault } from "../base/errors.ts";
import { didYouMean } from "../base/names.ts";
import { Stop } from "../base/stop.ts";
import type { HostEntry } from "../config/host-entry.ts";
import type { Settings } from "../config/settings.ts";
import { EventLog } from "../evidence/event-log.ts";
import { foldersUnder } from "../prepare/plan.ts";
import type { Preparation } from "../prepare/preparation.ts";
import { listScenarios } from "../runner/listing.ts";
import type { Declared } from "../scenario/declarations.ts";
import { runAfter, runBefore } from "../scenario/hooks.ts";
import { loadScenario } from "../scenario/load.ts";
import { boot } from "../session/session.ts";
import { handOver, type UserTerminal } from "../terminal/handover.ts";

const STOCK_ANSWER = "This is the scripted model. It has no script here.";

export interface OpenRequest {
  settings: Settings;
  entry: HostEntry;
  plugin: PluginConfig | false;
  /** The scenario whose sandbox and options to use. */
  scenario: string | undefined;
  folder: string;
  preparation: Preparation;
  user: UserTerminal;
  signal: AbortSignal;
  hurry: AbortSignal;
}

async function findScenario({ settings, entry, signal }: OpenRequest, name: string): Promise<Declared> {
  const listed = await listScenarios(settings, [], signal);
  const scenario = listed.find((one) => one.name === name);
  if (!scenario) {
    const names = listed.map((one) => one.name);
    const inGroup = names.find((full) => full.endsWith(` > ${name}`));
    const hint = inGroup ? ` Did you mean "${inGroup}"?` : didYouMean(name, names);
    throw new Fault(`There is no scenario "${name}".${hint} tuiproof run --list shows their names.`);
  }
  if (scenario.hosts && !scenario.hosts.includes(entry.name))
    throw new Fault(`The scenario "${name}" is for ${scenario.hosts.join(", ")}, not for ${entry.name}.`);
  return await loadScenario(scenario.file, name);
}

/** Boots the host as a scenario would, and hands it to the author until it exits. */
export async function openHost(request: OpenRequest): Promise<{ exit: Exit | undefined; warnings: string[] }> {
  const { entry, plugin, folder, preparation, user, signal, hurry } = request;
  const scenario = request.scenario === undefined ? undefined : await findScenario(request, request.scenario);
  const own = scenario?.path.map(({ options }) => options) ?? [];
  // A scenario's sandbox has the scenario's size. Any other follows the author's window.
  const viewport: Viewport | undefined = scenario ? undefined : user.size();
  const plan = await preparation.plan(entry, plugin, [...own, { viewport }], foldersUnder(folder));
  const log = new EventLog({ name: "open", folder: "open" });
  const stop = new Stop();
  signal.throwIfAborted();
  signal.addEventListener("abort", () => stop.abort(signal.reason));

  let exit: Exit | undefined;
  const prepared = await runBefore(scenario?.hooks.beforeBoot ?? [], log, stop.signal);
  const session = prepared && (await boot(plan, log, stop).catch((error) => log.report(error)));
  if (session) {
    if (session.model) session.model.stockAnswer = STOCK_ANSWER;
    try {
      await handOver(session.terminal, user, { followsWindow: !scenario, signal: stop.signal });
      exit = session.terminal.exit;
    } catch (error) {
      log.report(error);
    }
    await session.end(hurry);
  }
  await runAfter(scenario?.hooks.afterEnd ?? [], log, plan.options.timeouts.cleanupMs);
  signal.throwIfAborted();
  const { error, warnings } = log.record;
  if (!error) return { exit, warnings };
  const message = `${error.message}\nEvidence: ${plan.folders.evidence}`;
  throw error.kind ? new Failure(error.kind, message) : new Fault(message);
}
