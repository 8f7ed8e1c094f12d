import type { App } from "../../types/app.js";
import { Failure, Fault } from "../base/errors.ts";
import type { Stop } from "../base/stop.ts";
import { msSince } from "../base/time.ts";
import type { EventLog } from "../evidence/event-log.ts";
import type { ScenarioRecord } from "../evidence/schema.ts";
import type { Plan } from "../prepare/plan.ts";
import { boot } from "../session/session.ts";
import { appOf } from "./app.ts";
import { type Context, contextOf } from "./context.ts";
import type { Declared } from "./declarations.ts";
import { checkAwaited, closingChecks } from "./ending.ts";
import { callAuthor, type Hook, reportThrown, runAfter, runBefore, Thrown } from "./hooks.ts";
import { goLive } from "./live.ts";

export interface ScenarioRun extends Pick<Declared, "body" | "hooks"> {
  plan: Plan;
  log: EventLog;
  /** Abort it to cut the scenario short. */
  stop: Stop;
  updateSnapshots: boolean;
}

/** Reports what the work throws. Gives false if the scenario has failed by then. */
async function attempt(context: Context, work: () => Promise<unknown>): Promise<boolean> {
  const { session, steps, checkpoints } = context;
  const before = checkpoints.saved.length;
  try {
    await work();
  } catch (error) {
    // A failed checkpoint is the cause of what the author threw after catching it. A known bug excuses no throw.
    const caught = checkpoints.saved.slice(before).some(({ status }) => status === "failed");
    const follows = caught && error instanceof Thrown && !session.log.identity.knownBug;
    if (!follows) reportThrown(session.log, error, steps.lastSource);
  }
  return !session.log.record.error;
}

async function callAwaited(context: Context, what: string, work: () => unknown): Promise<void> {
  await callAuthor(what, work, context.session.stop.signal);
  checkAwaited(context);
}

async function runBody(context: Context, app: App, { body, hooks }: ScenarioRun): Promise<void> {
  const { session, checkpoints } = context;
  const call = (what: string, run: (app: App) => unknown) =>
    attempt(context, () => callAwaited(context, what, () => run(app)));
  const callHook = ({ name, run }: Hook<[App]>) => checkpoints.inHook(name, () => call(name, run));

  let good = true;
  for (const hook of hooks.beforeEach) good &&= await callHook(hook);
  if (good) {
    const started = performance.now();
    if (hooks.beforeEach.length) session.frames.restart();
    good = await call("The body", body);
    session.log.add({ type: "body-ended", bodyMs: msSince(started) });
  }
  // A hook's input would take away what the body's last checkpoint must hold.
  if (good && hooks.afterEach.length) good = await attempt(context, () => checkpoints.checkAgain());

  for (const hook of hooks.afterEach) {
    if (!good) session.evidence.keepScreen(session.screen);
    if (session.stop.signal.aborted) await runAfter([given(app, hook)], session.log, session.timeouts.stepMs);
    else good = await callHook(hook);
  }
  if (!good) return;

  const own = checkpoints.saved.filter(({ hook }) => !hook);
  good = await attempt(context, async () => {
    if (!checkpoints.checkMatchersCalled()) return;
    if (!own.length) throw new Fault("The scenario has no checkpoint, so it proves nothing.");
    await closingChecks(context);
  });
  if (good) for (const warning of doubtsOf(session.log.record)) session.log.warn(warning);
}

/** Ways in which a scenario that passed may yet prove nothing. */
function doubtsOf({ steps, checkpoints }: ScenarioRecord): string[] {
  const doubts: string[] = [];
  if (checkpoints.every(({ hook, alreadyTrue }) => hook || alreadyTrue))
    doubts.push(
      "Every checkpoint was already true before the inputs that precede it, so the scenario may prove nothing.",
    );
  const lastNever = steps.findLastIndex(({ checkpoint = -1 }) => checkpoints[checkpoint]?.matcher === "toNeverShow");
  if (lastNever >= 0 && lastNever < steps.findIndex(({ kind }) => kind === "input"))
    doubts.push("toNeverShow looks back, but comes before every input. Put it last.");
  return doubts;
}

const given = (app: App, hook: Hook<[App]>): Hook => ({ ...hook, run: () => hook.run(app) });

function startDeadline({ plan, log, stop }: ScenarioRun): Disposable {
  const { scenarioMs } = plan.options.timeouts;
  const timer = setTimeout(() => {
    if (log.record.startupMs === null) {
      stop.abort(new Fault(`The host was not ready within the scenario's ${scenarioMs} ms.`));
    } else stop.abort(new Failure("timeout", `The scenario timed out after ${scenarioMs} ms.`));
  }, scenarioMs);
  return { [Symbol.dispose]: () => clearTimeout(timer) };
}

/** Runs one scenario from start-up to cleanup. All that comes of it is in the log. */
export async function runScenario(run: ScenarioRun): Promise<void> {
  const { plan, log, stop, hooks } = run;
  using _deadline = startDeadline(run);
  const prepared = await runBefore(hooks.beforeBoot, log, stop.signal);
  const session = prepared && (await boot(plan, log, stop).catch((error) => log.report(error)));
  if (session) {
    const context = contextOf(session, run.updateSnapshots);
    using _live = goLive(context, { ownedByScenario: true });
    await runBody(context, appOf(context), run);
    await session.end();
  }
  await runAfter(hooks.afterEnd, log, plan.options.timeouts.cleanupMs);
  if (session) session.evidence.saveFailure();
}
