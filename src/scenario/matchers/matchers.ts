// What all kinds of checkpoint share: `.not`, checked arguments, and the demand that a matcher is called.
import { Fault } from "../../base/errors.ts";
import { didYouMean } from "../../base/names.ts";
import type { Check, Subject } from "../check.ts";
import type { Context } from "../context.ts";
import { isProbing } from "../guard.ts";

export interface Call {
  matcher: string;
  given: unknown[];
  negated: boolean;
  /** Of the checkpoint. */
  name: string;
}

export interface Kind {
  names: string[];
  /** It throws at arguments that it cannot take. */
  build(call: Call): Omit<Check, "matcher">;
}

/** Names that authors bring from Playwright. */
const ELSEWHERE: Record<string, string> = {
  toBeHidden: " Write .not.toBeVisible().",
  toHaveScreenshot: " Write .toMatchSnapshot().",
  toHaveCSS: " Write .toHaveStyle().",
};

/** What `expect` gives for a subject. */
export function matchersOf(context: Context, subject: Subject, { names, build }: Kind): object {
  const { checkpoints } = context;
  const called = checkpoints.expectMatcher(`expect(${subject.target})`, subject.source);
  const withSense = (negated: boolean): object =>
    new Proxy(
      {},
      {
        get(_, matcher) {
          if (isProbing(matcher)) return undefined;
          if (matcher === "not") return withSense(!negated);
          return (...given: unknown[]) => {
            called();
            return checkpoints.add(subject, (name) => {
              if (!names.includes(matcher)) {
                const hint = ELSEWHERE[matcher] ?? didYouMean(matcher, names);
                throw new Fault(`There is no matcher ${matcher} for ${subject.target}.${hint}`);
              }
              return { ...build({ matcher, given, negated, name }), matcher: negated ? `not.${matcher}` : matcher };
            });
          };
        },
      },
    );
  return withSense(false);
}
