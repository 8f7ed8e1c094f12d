import type { Command } from "commander";
import { type CommonFlags, runsScenarios } from "./flags.ts";
import { invoke } from "./invoke.ts";

export function addMutate(program: Command): void {
  runsScenarios(program.command("mutate"), "the first")
    .description("show that the suite notices each of the config's mutations")
    .option("--all", "run every scenario on every mutant, and not only until the first failure")
    .action(async (targets: string[], flags: CommonFlags & { all?: boolean }) => {
      const { mutate } = await import("../commands/mutate.ts");
      await invoke(targets, flags, { run: (invocation) => mutate(invocation, !!flags.all), firstHostOnly: true });
    });
}
