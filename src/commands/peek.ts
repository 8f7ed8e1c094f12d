import type { App } from "../../types/app.js";
import type { ScenarioOptions } from "../../types/config.js";
import type { ModelRequest } from "../../types/model.js";
import type { Cursor } from "../../types/screen.js";
import { Failure } from "../base/errors.ts";
import { appOf } from "../scenario/app.ts";
import { contextOf } from "../scenario/context.ts";
import { awaitQuiet, observe } from "../scenario/observe.ts";
import type { Session } from "../session/session.ts";
import { wholeScreen } from "../terminal/area.ts";
import { findText } from "../terminal/text.ts";
import { allExpectations, codeOf, cursorExpectation, cursorIn, readParts } from "./expectations.ts";
import { inLoneSession, type LoneRequest } from "./lone-session.ts";

const RESTLESS_MS = 2000;

export interface PeekStep {
  verb: "type" | "keys" | "paste" | "submit" | "command" | "wait";
  text: string;
}

export interface Peeked {
  host: Session["plan"]["info"];
  screen: string[];
  cursor: Cursor;
  parts: Record<string, { lines: string[]; cursor?: { col: number; row: number }; expectations: string[] }>;
  /** Of what lies outside every part. */
  expectations: string[];
  /** What the scripted model was asked in turns, if there is one. */
  requests?: Pick<ModelRequest, "lastUserText" | "system" | "toolNames" | "toolResults">[];
}

function describe({ plan, screen, model }: Session): Peeked {
  const all = allExpectations(plan, screen);
  const of = (wanted: string) => all.filter(({ part }) => part === wanted);
  const parts = [...readParts(plan, screen)].map(([name, { lines, area }]) => {
    const expectations = [...of(name), ...cursorExpectation(plan, screen, name, area)].map((one) => codeOf(one));
    return [name, { lines, cursor: cursorIn(screen, area), expectations }];
  });
  const expectations = of("screen").map((one) => codeOf(one));
  return {
    host: plan.info,
    screen: screen.lines,
    cursor: screen.cursor,
    parts: Object.fromEntries(parts),
    expectations,
    requests: model?.requests.map(({ lastUserText, system, toolNames, toolResults }) => ({
      lastUserText,
      system,
      toolNames,
      toolResults,
    })),
  };
}

async function take(app: App, session: Session, { verb, text }: PeekStep): Promise<void> {
  if (verb !== "wait") return await app[verb](text);
  const shown = await observe(
    session,
    (screen) => ({ pass: findText(screen, wholeScreen(screen), text).length > 0 }),
    session.patienceMs,
  );
  if (!shown.pass)
    throw new Failure("body", `--wait: ${JSON.stringify(text)} did not show within ${session.patienceMs} ms.`);
}

/** `seen` gets the screen after the last step, or at the one that failed. */
export function peek(
  request: LoneRequest,
  options: ScenarioOptions,
  steps: PeekStep[],
  seen: (peeked: Peeked) => void,
) {
  return inLoneSession(request, options, async (session) => {
    const app = appOf(contextOf(session, false));
    try {
      for (const step of steps) await take(app, session, step);
      await session.terminal.sync();
      // A program may be one that prints and exits.
      if (session.terminal.exit?.code !== 0) await awaitQuiet(session, RESTLESS_MS);
    } finally {
      seen(describe(session));
    }
  });
}
