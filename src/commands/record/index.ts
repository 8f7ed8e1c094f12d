import type { ScenarioOptions } from "../../../types/config.js";
import { resolveOptions } from "../../config/options.ts";
import { failedCheckpoint } from "../../evidence/fold.ts";
import type { ScenarioRecord, Summary } from "../../evidence/schema.ts";
import { type Invocation, inRunDirectory } from "../../runner/command.ts";
import type { Conclusion } from "../../runner/directory.ts";
import { runChild } from "../../runner/suite.ts";
import type { UserTerminal } from "../../terminal/handover.ts";
import { inLoneSession, type LoneRequest } from "../lone-session.ts";
import { ByHand } from "./by-hand.ts";
import type { Recording } from "./recording.ts";

export { Recording } from "./recording.ts";

/** Gives the warnings. The host has the config's size, unless the window is too small for that. */
export function recordByHand(request: LoneRequest, recording: Recording, user: UserTerminal, model: boolean) {
  const [usual, window] = [resolveOptions(request.settings.shared).viewport, user.size()];
  const fitting = { cols: Math.min(usual.cols, window.cols), rows: Math.min(usual.rows, window.rows) };
  const options = { model: model || undefined, viewport: Bun.deepEquals(fitting, usual) ? undefined : fitting };
  recording.save({ options });
  return inLoneSession(request, options, (session) =>
    new ByHand(session, (steps) => recording.save({ steps })).run(user),
  );
}

/** What a large part read would differ from run to run. */
function declarationOf(record: ScenarioRecord): ScenarioOptions["withoutPlugin"] {
  if (record.status === "passed") return "passes";
  const failed = failedCheckpoint(record);
  const isEditor = failed?.matcher === "toHaveLines" && ["app.prompt", "app.answer"].includes(failed.target);
  return failed && { failsAt: failed.name, received: (isEditor && failed.received) || undefined };
}

function conclusionOf(declared: ScenarioOptions["withoutPlugin"]): Conclusion {
  if (typeof declared === "object")
    return {
      status: "passed",
      conclusion: `It passes with the plugin, and fails at "${declared.failsAt}" without it.`,
    };
  const conclusion = declared
    ? "It passes without the plugin too, so it proves nothing of it. Check something that only the plugin does."
    : "Without the plugin it fails, but at no checkpoint, which proves nothing. Take one before that step.";
  return { status: "failed", conclusion };
}

/** Replays the recording with the plugin and without it, and writes down how it then fails. */
export function prove(invocation: Invocation, recording: Recording): Promise<Summary> {
  return inRunDirectory("record", invocation, "several", async (command) => {
    const { plugin } = command.settings;
    const { status } = await runChild(command, "with-plugin", { plugin });
    if (status !== "passed")
      return { status, conclusion: "The recording does not pass as it is. Mend it by what failed." };
    if (!plugin) return { status, conclusion: "It passes. The config has no plugin to leave out." };
    const control = await runChild(command, "without-plugin", { plugin: false, aim: "control" });
    const [result] = control.results;
    if (!result || control.status === "error") return { status: "error" };
    const withoutPlugin = declarationOf(result.record);
    if (!withoutPlugin && result.record.error?.assertion)
      return {
        status: "passed",
        conclusion: "It passes with the plugin, and is refused a step without it. control --all checks that.",
      };
    recording.save({ options: { withoutPlugin } });
    return conclusionOf(withoutPlugin);
  });
}
