// The scenario of `tuiproof smoke`. That the plugin is installed and active is checked before any body starts.
// It knows nothing of the plugin, so it fails only what no user would put up with, and says what it could not try.
import type { App } from "../../types/app.js";
import type { Screen } from "../../types/screen.js";
import { Failure } from "../base/errors.ts";
import { until } from "../base/time.ts";
import type { ScriptedModel } from "../model/server.ts";
import { describeExit } from "../process/owned.ts";
import { scenario } from "../scenario/declare.ts";
import { expect } from "../scenario/expect.ts";
import { scenarioContext } from "../scenario/live.ts";
import { observe } from "../scenario/observe.ts";
import type { Session } from "../session/session.ts";
import { linesOf } from "../terminal/area.ts";

const TEXT = "tuiproof smoke";
const ANSWER = "The smoke has cleared.";
/** A plugin that rebinds Enter most often submits with one of these. */
const SUBMIT_KEYS = ["<CR>", "<C-CR>", "<M-CR>", "<Esc><CR>"];
/** For a key that may be bound to nothing. */
const GLANCE_MS = 1000;

function textOf({ plan }: Session, part: string, screen: Screen): string | undefined {
  const area = plan.host.parts?.[part]?.(screen);
  return area && linesOf(screen, area).join("\n");
}

const isAsking = (session: Session, screen = session.screen) =>
  ["dialog", "permission", "question"].some((part) => textOf(session, part, screen) !== undefined) ||
  textOf(session, "prompt", screen) === undefined;

const sees = async (session: Session, test: (screen: Screen) => boolean, ms: number) =>
  (await observe(session, (screen) => ({ pass: test(screen) }), ms)).pass;

async function submit(app: App, session: Session): Promise<boolean> {
  const { keyboardFlags, modifyOtherKeys } = session.terminal.emulator.watcher.modes;
  const expressible = SUBMIT_KEYS.filter((key) => key !== "<C-CR>" || keyboardFlags || modifyOtherKeys);
  for (const [tried, key] of [...new Set([session.plan.options.submitKey, ...expressible])].entries()) {
    await app.keys(key);
    const taken = (screen: Screen) => !textOf(session, "prompt", screen)?.includes(TEXT);
    if (await sees(session, taken, tried ? GLANCE_MS : session.timeouts.stepMs)) return true;
  }
  return session.model?.requests.length !== 0;
}

/** Gives why the turn was not taken to its end, if that is no fault. */
async function takeTurn(app: App, session: Session, model: ScriptedModel): Promise<string | undefined> {
  model.improvise = (reply) => reply.text(ANSWER);
  app.model.reply().shell("echo smoke");
  if (!(await submit(app, session))) return "no usual key submits the prompt. Give a submitKey, with --config";
  const answered = (screen: Screen) => !!textOf(session, "transcript", screen)?.includes(ANSWER);
  const permitted = (screen: Screen) => answered(screen) || textOf(session, "permission", screen) !== undefined;
  if ((await sees(session, permitted, session.patienceMs)) && !answered(session.screen)) await app.keys("<CR>");
  else if (!answered(session.screen) && isAsking(session)) return "the plugin asks something of the user";
  await expect(app.transcript, "ends-the-turn").toContainText(ANSWER);
  return undefined;
}

async function quit(app: App, session: Session): Promise<void> {
  const { terminal, plan } = session;
  if (!plan.host.exitKeys || textOf(session, "prompt", session.screen)?.trim() !== "") return;
  await app.keys(plan.host.exitKeys);
  // A plugin may have bound those keys. Then the host is asked by a signal, as after any scenario.
  const leaving = () => !!terminal.exit || !terminal.emulator.watcher.modes.bracketedPaste;
  if (!(await until(leaving, session.timeouts.stepMs, session.stop.signal))) return;
  const exit = await app.waitForExit();
  if (exit.code !== 0) throw new Failure("host", `Asked to quit, the host ${describeExit(exit)}.`);
}

scenario("smoke", async (app) => {
  await app.type(TEXT);
  await expect(app.prompt, "takes-keys").toContainText(TEXT);
  const session = scenarioContext()?.session;
  if (!session?.model) return;
  const unfinished = await takeTurn(app, session, session.model);
  session.model.forgetReplies();
  if (unfinished) session.log.warn(`No whole turn was taken: ${unfinished}.`);
  else await quit(app, session);
});
