import type { Exit } from "../../types/screen.js";
import { handOver, type UserTerminal } from "../terminal/handover.ts";
import { inLoneSession, type LoneRequest } from "./lone-session.ts";

/** Hands the host to the author until it exits. */
export async function openHost(request: LoneRequest, user: UserTerminal): Promise<{ exit?: Exit; warnings: string[] }> {
  // A scenario's sandbox has the scenario's size. Any other follows the author's window.
  const followsWindow = request.scenario === undefined;
  let exit: Exit | undefined;
  const warnings = await inLoneSession(request, followsWindow ? { viewport: user.size() } : {}, async (session) => {
    await handOver(session.terminal, user, { followsWindow, signal: session.stop.signal });
    exit = session.terminal.exit;
  });
  return { exit, warnings };
}
