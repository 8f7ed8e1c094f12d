import { join } from "node:path";
import type { Summary, Verdict } from "../evidence/schema.ts";
import { extractRef, installDependencies } from "../prepare/old-source.ts";
import { copyPlugin, sourcePlugin } from "../prepare/working-copy.ts";
import { type Invocation, inRunDirectory } from "../runner/command.ts";
import type { Conclusion } from "../runner/directory.ts";
import { isRed, runChild, withoutBailed } from "../runner/suite.ts";

const PROVEN = "base-fails-fixed-passes";
const VERDICTS: Record<string, string> = {
  "failed passed": PROVEN,
  "passed passed": "both-pass",
  "failed failed": "both-fail",
  "passed failed": "regressed",
  "known-bug failed": "both-fail",
  "known-bug passed": PROVEN,
  // It still fails, and the author knows: that neither shows a fix nor counts against one.
  "known-bug known-bug": "known-bug",
  "failed known-bug": "known-bug",
};

/** Whatever did not run to a pass or a failure concludes nothing. */
export const compareVerdict = (base: string | undefined, now: string) => VERDICTS[`${base} ${now}`] ?? "error";

/** `each` is for scenarios chosen by name or by line, every one of which must prove the fix. */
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
  const red = (conclusion: string): Conclusion => ({ status: "failed", verdicts, conclusion });
  if (failing) return red(`These fail now: ${failing}.`);
  if (!proving) return red(`No scenario fails at ${ref}, so none shows the fix.`);
  if (each && idle) return red(`These pass at ${ref} too: ${idle}.`);
  return { status: "passed", verdicts, conclusion: `These fail at ${ref} and pass now: ${proving}.` };
}

export function compare(invocation: Invocation, ref: string): Promise<Summary> {
  const plugin = sourcePlugin(invocation.settings, "compare");
  return inRunDirectory("compare", invocation, "several", async (command) => {
    const repository = join(command.top.work, "base");
    const old = await extractRef(command.preparation, plugin.path, ref, repository);
    // npm packs without them; a build, and the packers that rewrite workspace ranges, need them.
    if (plugin.build || (plugin.pack ?? "npm") !== "npm")
      await installDependencies(command.preparation, old, repository);
    const base = await runChild(command, "base", { plugin: { ...plugin, path: old }, failureExpected: true });
    const now = await runChild(command, "fixed", {
      plugin: { ...plugin, path: copyPlugin(plugin.path, join(command.top.work, "fixed")) },
      stopAfter: command.bail && isRed,
    });
    const verdicts = withoutBailed(now.results).map(({ host, record, receipt }): Verdict => {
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
    const { grep, places } = command.filter;
    const gate = compareGate(verdicts, ref, !!grep || places.some(({ line }) => line !== undefined));
    return base.status === "error" || now.status === "error" ? { ...gate, status: "error" } : gate;
  });
}
