import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { writeAtomic, writeJson } from "../base/files.ts";
import { FILES, writeFailure } from "../evidence/files.ts";
import type { Problem, ScenarioRecord } from "../evidence/schema.ts";
import { toCast } from "../terminal/cast.ts";
import type { Execution } from "./execution.ts";
import { live } from "./live.ts";

export interface Result {
  status: "passed" | "failed" | "error";
  error: Problem | null;
}

/** The screen and the recording as they are now, before ending the host changes them. */
function saveMoment({ session, setup, model }: Execution, result: Result): void {
  const { journal, evidence } = setup;
  const takes = session.takes.filter(({ recording }) => existsSync(recording));
  if (result.status !== "passed") {
    writeFailure(
      evidence,
      { ...journal.record, ...result },
      session.boot?.terminal.emulator.screen,
      takes.at(-1)?.recording,
    );
  }
  if (takes.length) writeAtomic(join(evidence, FILES.replay), toCast(takes));
  const bodies = (requests: readonly { body: unknown }[]) => requests.map(({ body }) => body);
  if (model)
    writeJson(join(evidence, FILES.requests), {
      requests: bodies(model.requests),
      sideRequests: bodies(model.sideRequests),
    });
}

/** A host writes its log late, so this comes after its end. */
function saveLogs({ session, setup }: Execution, result: Result): void {
  const launch = session.boot?.launch;
  const pluginLog = launch?.pluginLog?.();
  if (pluginLog) writeAtomic(join(setup.evidence, FILES.pluginLog), pluginLog);
  if (result.status === "passed") return;
  writeAtomic(join(setup.evidence, FILES.hostErrors), (launch?.errors?.() ?? []).map((line) => `${line}\n`).join(""));
}

/** Saves the evidence and ends the session. The status is the last thing written, so a record without one is no result. */
export async function conclude(execution: Execution, bodyResult: Result, hurry: AbortSignal): Promise<ScenarioRecord> {
  const { journal } = execution.setup;
  let result = bodyResult;
  const spoil = (message: string) => {
    result = { status: "error", error: { message: [result.error?.message, message].filter(Boolean).join("\n") } };
  };
  const attempt = (save: typeof saveLogs) => {
    try {
      save(execution, result);
    } catch (error) {
      if (!result.error?.message.includes(messageOf(error))) spoil(messageOf(error));
    }
  };
  execution.stop.abort(new Error("The scenario has ended."));
  const terminal = execution.session.boot?.terminal;
  await terminal?.sync().catch(() => {});
  journal.set({ error: result.error, hostState: terminal?.state ?? null, hostExit: terminal?.exit ?? null });
  attempt(saveMoment);

  const { impolite, errors } = await execution.session.end(hurry);
  execution.model?.[Symbol.dispose]();
  live.splice(live.indexOf(execution), 1);
  const cleanupErrors = result.status === "passed" ? [...impolite, ...errors] : errors;
  if (result.status !== "passed") for (const message of impolite) journal.warn(message);
  if (cleanupErrors.length) spoil(`Cleanup failed. ${cleanupErrors.join(" ")}`);
  attempt(saveLogs);
  if (result !== bodyResult) {
    attempt(() =>
      writeFailure(
        execution.setup.evidence,
        { ...journal.record, ...result },
        terminal?.emulator.screen,
        execution.session.takes.at(-1)?.recording,
      ),
    );
  }
  journal.set({ ...result, cleanupErrors });
  return journal.record;
}
