import { Fault, Interrupted } from "../base/errors.ts";
import { resolveOptions } from "../config/options.ts";
import { Journal } from "../evidence/journal.ts";
import { judge } from "../evidence/status.ts";
import { KINDS } from "../hosts/kinds.ts";
import { Execution } from "../scenario/execution.ts";
import { perform } from "../scenario/perform.ts";
import type { Declared } from "../scenario/registry.ts";
import type { SessionPlan } from "../session/plan.ts";
import type { ScenarioJob } from "./job.ts";

async function planOf({ plan, shared, configFile }: ScenarioJob, { options: own }: Declared): Promise<SessionPlan> {
  const settings = configFile ? await (await import("../config/settings.ts")).loadSettings(configFile) : undefined;
  const host = settings?.hosts.find(({ name }) => name === plan.info.name)?.host ?? KINDS.get(plan.info.kind)?.host;
  if (!host) throw new Fault(`The config has no host "${plan.info.name}" any more.`);
  const options = resolveOptions({ ...shared, setup: settings?.shared.setup }, own);
  // What a scenario's own sandbox does to an install must not reach another scenario.
  const ordinary =
    !options.alongside.length &&
    !(own.env || own.tools || own.files || own.home || own.setup || own.hostConfig || own.pluginOptions);
  const seed = plan.seed && { ...plan.seed, use: !own.cold, fill: ordinary };
  return { ...plan, host, options, seed };
}

export async function runScenario(job: ScenarioJob, declared: Declared[], misconduct: AbortSignal): Promise<void> {
  const journal = new Journal(job.name, job.result);
  try {
    misconduct.throwIfAborted();
    const scenario = declared.find(({ name }) => name === job.name);
    if (!scenario) throw new Fault(`${job.file} did not declare "${job.name}" again. A scenario's name must not vary.`);
    const plan = await planOf(job, scenario);
    misconduct.throwIfAborted();
    const execution = new Execution({ plan, journal, evidence: job.evidence, updateSnapshots: job.updateSnapshots });
    misconduct.addEventListener("abort", () => execution.stop.abort(misconduct.reason));
    process.on("SIGTERM", () => execution.stop.abort(new Interrupted("SIGTERM")));
    await perform(execution, scenario.body);
  } catch (error) {
    journal.set(judge(error));
  }
}
