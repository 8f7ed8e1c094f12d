import type { Command } from "commander";
import { type CommonFlags, runsScenarios } from "./flags.ts";
import { invoke } from "./invoke.ts";

export function addCompare(program: Command): void {
  runsScenarios(program.command("compare").argument("<ref>", "a git ref"))
    .description("show that today's scenarios fail on the plugin as it was, and pass now")
    .action(async (ref: string, hosts: string[], flags: CommonFlags) => {
      const { compare } = await import("../run/compare.ts");
      process.exitCode = await invoke(hosts, flags, (invocation) => compare(invocation, ref));
    });
}
