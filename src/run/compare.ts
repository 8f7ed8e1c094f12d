import { join } from "node:path";
import type { Summary, Verdict } from "../evidence/schema.ts";
import { conduct, type Invocation } from "./command.ts";
import type { Conclusion } from "./directory.ts";
import { extractRef, installDependencies } from "./old-source.ts";
import { runChild } from "./suite.ts";
import { copyPlugin, sourcePlugin } from "./working-copy.ts";

const PROVEN = "base-fails-fixed-passes";
const VERDICTS: Record<string, string> = {
  "failed passed": PROVEN,
  "passed passed": "both-pass",
  "failed failed": "both-fail",
  "passed failed": "regressed",
};

/** Whatever did not run to a pass or a failure concludes nothing. */
export const compareVerdict = (base: string | undefined, now: string) => VERDICTS[`${base} ${now}`] ?? "error";

/** `each` is for scenarios chosen by `--grep`, every one of which must prove the fix. */
export function compareGate(verdicts: Verdict[], ref: string, each: boolean): Conclusion {
  const names = (pattern: RegExp) =>
    verdicts
      .filter(({ verdict }) => pattern.test(verdict))
      .map(({ name, host }) => `${name} on ${host}`)
      .join(", ");
  const [unknown, failing, idle, proving] = [/^error$/, /^(both-fail|regressed)$/, /^both-pass$/, /^base-fails/].map(
    names,
  );
  if (unknown) return { status: "error", verdicts, conclusion: `Nothing can be concluded of ${unknown}.` };
  const reason = failing
    ? `These fail now: ${failing}.`
    : !proving
      ? `No scenario fails at ${ref}, so none shows the fix.`
      : each && idle
        ? `These pass at ${ref} too: ${idle}.`
        : undefined;
  return {
    status: reason ? "failed" : "passed",
    verdicts,
    conclusion: reason ?? `These fail at ${ref} and pass now: ${proving}.`,
  };
}

export function compare(invocation: Invocation, ref: string): Promise<Summary> {
  const plugin = sourcePlugin(invocation.settings, "compare");
  return conduct("compare", invocation, "several", async (command) => {
    const repository = join(command.top.work, "base");
    const old = await extractRef(command, plugin.path, ref, repository);
    // npm packs without them; a build, and the packers that rewrite workspace ranges, need them.
    if (plugin.build || (plugin.pack ?? "npm") !== "npm") await installDependencies(command, old, repository);
    const base = await runChild(command, "base", { plugin: { ...plugin, path: old }, failureExpected: true });
    const now = await runChild(command, "fixed", {
      plugin: { ...plugin, path: copyPlugin(plugin.path, join(command.top.work, "fixed")) },
    });
    const verdicts = now.results.map(({ host, record, receipt }): Verdict => {
      const earlier = base.results.find((result) => result.host === host && result.record.name === record.name);
      const verdict = compareVerdict(
        earlier?.record.status,
        receipt.error?.kind === "build" ? "failed" : record.status,
      );
      const [when, error] =
        record.status === "passed"
          ? [`At ${ref}`, earlier?.record.error ?? earlier?.receipt.error]
          : ["Now", record.error ?? receipt.error];
      return {
        name: record.name,
        host,
        verdict,
        detail: error && verdict !== "both-pass" ? `${when}: ${error.message.split("\n")[0]}` : undefined,
      };
    });
    const gate = compareGate(verdicts, ref, !!command.grep);
    return base.status === "error" || now.status === "error" ? { ...gate, status: "error" } : gate;
  });
}
