import type { Output } from "../report/output.ts";
import type { Lender } from "../terminal/handover.ts";
import { hasTerminal, userTerminal } from "../terminal/user-terminal.ts";

/** Lends the terminal to one scenario at a time. `leave` gives up whatever else uses it, until its result is disposed of. */
export function lenderOf(output: Output, leave?: () => Disposable): Lender | undefined {
  if (!hasTerminal()) return undefined;
  let latest: Promise<unknown> = Promise.resolve();
  return (use) => {
    const loan = latest.then(async () => {
      using _rest = leave?.();
      using _output = output.withhold();
      await use(userTerminal("app.pause()"));
    });
    latest = loan.catch(() => {});
    return loan;
  };
}
