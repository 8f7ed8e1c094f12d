import type { Command } from "commander";
import { type CommonFlags, runsScenarios } from "./flags.ts";
import { invoke } from "./invoke.ts";

export function addBisect(program: Command): void {
  runsScenarios(program.command("bisect"), "the one whose pin has the major version of --bad")
    .description("find the host release that broke the plugin")
    .requiredOption("--good <version>", "a release on which the scenarios pass")
    .requiredOption("--bad <version>", "a later release on which they fail")
    .action(async (hosts: string[], flags: CommonFlags & { good: string; bad: string }) => {
      const { bisect } = await import("../run/bisect.ts");
      process.exitCode = await invoke(hosts, flags, (invocation) => bisect(invocation, flags.good, flags.bad));
    });
}
