import type { Command } from "commander";
import { type CommonFlags, startsHosts, withJobs } from "./flags.ts";
import { invoke } from "./invoke.ts";
import { watchSignals } from "./signals.ts";

export function addSmoke(program: Command): void {
  withJobs(startsHosts(program.command("smoke")))
    .description("check that a plugin installs and loads, with no config and no scenario")
    .argument("[plugin]", "a folder, a tarball or an npm spec; by default this folder")
    .option(
      "--host <spec>",
      "a host as kind@version, in place of the default pins; repeatable",
      (spec, specs: string[] = []) => [...specs, spec],
    )
    .action(async (plugin: string | undefined, flags: CommonFlags & { host?: string[] }) => {
      const { SmokePlan, smoke } = await import("../run/smoke.ts");
      using plan = new SmokePlan();
      const settings = await plan.settings(
        { plugin, hostSpecs: flags.host ?? [], configFile: flags.config },
        watchSignals().signal,
      );
      process.exitCode = await invoke([], flags, smoke, settings);
    });
}
