import type { CheckpointOptions, ValueMatchers } from "../../../types/expect.js";
import { Fault, messageOf } from "../../base/errors.ts";
import { within } from "../../base/time.ts";
import { bunExpect } from "../bun-expect.ts";
import { type Observation, recordable, type Subject } from "../check.ts";
import type { Context } from "../context.ts";

type Matchers = Record<string, ((...args: unknown[]) => void) | undefined>;

export function pollMatchers(
  context: Context,
  subject: Subject,
  get: () => unknown,
  options: CheckpointOptions,
  negated = false,
): ValueMatchers<Promise<void>> {
  const { session, checkpoints } = context;
  const timeoutMs = Math.max(options.timeoutMs ?? 0, session.timeouts.stepMs);
  const apply = (matcher: string, args: unknown[]) => async (): Promise<Observation> => {
    let value: unknown;
    try {
      value = await within(
        timeoutMs,
        Promise.try(get),
        () => new Error(`no value within ${timeoutMs} ms`),
        session.stop.signal,
      );
    } catch (error) {
      if (error instanceof Fault) throw error;
      // Like an absent locator, no value fails every matcher.
      return { pass: false, received: null, note: `Reading it threw: ${messageOf(error)}` };
    }
    const received = recordable(value);
    try {
      const expectation = bunExpect(value);
      ((negated ? expectation.not : expectation) as unknown as Matchers)[matcher]?.(...args);
      return { pass: true, received };
    } catch {
      return { pass: false, received };
    }
  };
  return new Proxy({} as ValueMatchers<Promise<void>>, {
    get(_, matcher) {
      if (matcher === "not") return pollMatchers(context, subject, get, options, !negated);
      if (typeof matcher !== "string" || matcher === "then") return undefined;
      return (...args: unknown[]) =>
        checkpoints.add(subject, () => {
          if (!matcher.startsWith("to") || /Snapshot/.test(matcher) || !(matcher in bunExpect(0)))
            throw new Fault(`expect.poll has no matcher ${matcher}.`);
          const expected = args.length > 1 ? args : args[0];
          return {
            matcher: negated ? `not.${matcher}` : matcher,
            expected,
            options,
            pure: false,
            needsWindow: negated,
            read: apply(matcher, args),
          };
        });
    },
  });
}
