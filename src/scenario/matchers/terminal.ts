import type { CheckpointOptions, TerminalMatchers } from "../../../types/expect.js";
import type { Host } from "../../../types/host.js";
import type { Modes } from "../../../types/screen.js";
import { Fault } from "../../base/errors.ts";
import { FRESH_MODES } from "../../terminal/modes.ts";
import type { Observation, Subject } from "../check.ts";
import type { Context } from "../context.ts";

/** What differs from a fresh terminal, less what the bare host leaves. */
export function leftBehind(modes: Modes, title: string, leaves: Host["leaves"] = {}): Record<string, unknown> {
  const rest: Modes = { ...modes, other: modes.other.filter((mode) => !leaves.other?.includes(mode)) };
  const changed = Object.entries(rest).filter(([name, value]) => {
    const key = name as keyof Modes;
    return !Bun.deepEquals(value, FRESH_MODES[key]) && value !== leaves[key];
  });
  return { ...Object.fromEntries(changed), ...(title && !leaves.title?.test(title) && { title }) };
}

export function terminalMatchers(context: Context, subject: Subject, negated = false): TerminalMatchers {
  const { session, checkpoints } = context;
  const define = (matcher: string, expected: unknown, options: CheckpointOptions, reader: () => () => unknown) =>
    checkpoints.add(subject, () => {
      const current = reader();
      const read = (): Observation => {
        const received = current();
        return { pass: Bun.deepEquals(received, expected) !== negated, received };
      };
      return { matcher: negated ? `not.${matcher}` : matcher, expected, options, pure: false, needsWindow: true, read };
    });
  return {
    get not() {
      return terminalMatchers(context, subject, !negated);
    },
    toBeRestored: (options = {}) =>
      define("toBeRestored", {}, options, () => {
        if (!session.current.exitAwaited)
          throw new Fault("toBeRestored is for after the host's exit. Await app.waitForExit() first.");
        const { watcher, messages } = session.terminal.emulator;
        return () => leftBehind(watcher.modes, messages.title, session.plan.host.leaves);
      }),
    toNotFlicker: (options = {}) =>
      define("toNotFlicker", { fullClears: 0, unbalanced: 0 }, options, () => () => {
        const since = options.since ?? session.current.framesWhenReady;
        const { fullClears, unbalanced } = session.terminal.emulator.watcher.frames;
        return { fullClears: fullClears - (since?.fullClears ?? 0), unbalanced: unbalanced - (since?.unbalanced ?? 0) };
      }),
  };
}
