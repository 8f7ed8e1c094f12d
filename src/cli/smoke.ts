import type { Command } from "commander";
import { type CommonFlags, judges } from "./flags.ts";
import { invoke } from "./invoke.ts";
import { watchSignals } from "./signals.ts";

export function addSmoke(program: Command): void {
  judges(program.command("smoke"))
    .description("check that a plugin installs and loads, with no config and no scenario")
    .argument("[plugin]", "a folder, a tarball or an npm spec; by default this folder")
    .option(
      "--host <spec>",
      "a host as kind@version, in place of the default pins; repeatable",
      (spec, specs: string[] = []) => [...specs, spec],
    )
    .action(async (plugin: string | undefined, flags: CommonFlags & { host?: string[] }) => {
      const { SmokeSetup, smoke } = await import("../commands/smoke.ts");
      using setup = new SmokeSetup();
      const settings = await setup.settings(
        { plugin, hostSpecs: flags.host ?? [], configFile: flags.config },
        watchSignals().signal,
      );
      await invoke([], flags, { run: smoke, settings });
    });
}
