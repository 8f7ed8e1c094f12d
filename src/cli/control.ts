import type { Command } from "commander";
import { control } from "../run/control.ts";
import { type CommonFlags, runsScenarios } from "./flags.ts";
import { invoke } from "./invoke.ts";

export function addControl(program: Command): void {
  runsScenarios(program.command("control"))
    .description("run without the plugin, and pass only on the declared failures")
    .option("--all", "run every scenario, to find those that pass with no plugin")
    .action(async (hosts: string[], flags: CommonFlags & { all?: boolean }) => {
      process.exitCode = await invoke(hosts, flags, (invocation) => control(invocation, !!flags.all));
    });
}
