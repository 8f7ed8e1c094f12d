// Hands the live host to the author, and takes it back at Ctrl+].
import { basename } from "node:path";
import { Fault } from "../base/errors.ts";
import { firstLine } from "../base/text.ts";
import type { SourceLine } from "../evidence/schema.ts";
import { handOver } from "../terminal/handover.ts";
import type { Context } from "./context.ts";

const at = (source: SourceLine | undefined) => (source ? ` at ${basename(source.file)}:${source.line}` : "");

async function hand({ session, borrowTerminal }: Context, notice: string[], signal: AbortSignal): Promise<void> {
  if (!borrowTerminal) throw new Fault("app.pause() needs a terminal.");
  const { terminal, input } = session;
  await borrowTerminal((user) =>
    handOver(terminal, user, {
      followsWindow: false,
      signal,
      overlay: () => ({ lines: notice, passing: true }),
      async take(gesture) {
        if (gesture.type === "key" && gesture.notation === "<C-]>") return "leave";
        // The scenario decides the focus.
        if (gesture.type !== "focus") await terminal.write(Buffer.from(gesture.bytes));
        return undefined;
      },
    }),
  );
  input.disturb();
}

export const pause = (context: Context, source: SourceLine | undefined) =>
  hand(context, [`Paused${at(source)}. Ctrl+] goes on.`], context.session.stop.signal);

/** What the author then does to the host changes neither the verdict nor the screen that it shows. */
export async function pauseAtFailure(context: Context, interrupted: AbortSignal): Promise<void> {
  const { session } = context;
  const { error } = session.log.record;
  if (interrupted.aborted || session.terminal.state !== "running") return;
  session.evidence.keepScreen(session.screen);
  const notice = [`Failed${at(error?.source)}. Ctrl+] goes on.`, firstLine(error?.message) ?? ""];
  await hand(context, notice, interrupted).catch((thrown) => session.log.report(thrown));
}
