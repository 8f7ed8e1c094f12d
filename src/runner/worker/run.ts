import { setImmediate } from "node:timers/promises";
import { Fault, Interrupted } from "../../base/errors.ts";
import { Stop } from "../../base/stop.ts";
import { EventLog } from "../../evidence/event-log.ts";
import { KINDS } from "../../hosts/kinds.ts";
import { buildPlan } from "../../prepare/plan.ts";
import { loadScenario } from "../../scenario/load.ts";
import { runScenario } from "../../scenario/run.ts";
import type { ScenarioOrder } from "../orders.ts";

/** What the order could not carry, from the config itself. */
async function configCode({ configFile, shared, prepared: { info } }: ScenarioOrder) {
  const settings = configFile ? await (await import("../../config/settings.ts")).loadSettings(configFile) : undefined;
  const host = settings?.hosts.find(({ name }) => name === info.name)?.host ?? KINDS.get(info.kind)?.host;
  if (!host) throw new Fault(`The config has no host "${info.name}" any more.`);
  return { host, code: settings && { setup: settings.shared.setup, routes: settings.shared.routes ?? shared.routes } };
}

export async function run(order: ScenarioOrder, resultFile: string, misconduct: AbortSignal): Promise<void> {
  const log = new EventLog(order.identity, resultFile);
  const stop = new Stop();
  misconduct.addEventListener("abort", () => {
    log.report(misconduct.reason);
    stop.abort(misconduct.reason);
  });
  try {
    const { path, body, hooks } = await loadScenario(order.file, order.identity.name);
    const { host, code } = await configCode(order);
    misconduct.throwIfAborted();
    const own = path.map(({ options }) => options);
    const plan = buildPlan(order.prepared, host, { ...order.shared, ...code }, own, order.folders);
    process.on("SIGTERM", () => stop.abort(new Interrupted("SIGTERM")));
    await runScenario({ plan, log, stop, body, hooks, updateSnapshots: order.updateSnapshots });
  } catch (error) {
    log.report(error);
  }
  // A rejection counts as unhandled only at the end of its tick.
  await setImmediate();
  log.add({ type: "ended" });
}
