import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { Interrupted } from "../base/errors.ts";
import { remove } from "../base/files.ts";
import { type HostEntry, selectHosts } from "../config/host-entry.ts";
import { loadSettings } from "../config/settings.ts";
import { EXIT_CODES } from "../evidence/status.ts";
import { foldersUnder } from "../prepare/plan.ts";
import { Preparation } from "../prepare/preparation.ts";
import { describeExit } from "../process/owned.ts";
import { ConsoleReport } from "../report/console.ts";
import { Output } from "../report/output.ts";
import { listenersOf } from "../runner/events.ts";
import { makeRunFolder } from "../sandbox/location.ts";
import { type CommonFlags, startsHosts } from "./flags.ts";
import { watchSignals } from "./signals.ts";
import { userTerminal } from "./user-terminal.ts";

async function open(name: string, flags: CommonFlags & { plugin: boolean; scenario?: string }): Promise<void> {
  const settings = await loadSettings(flags.config);
  const [entry] = selectHosts(settings.hosts, [name]) as [HostEntry];
  const user = userTerminal("open");
  const { openHost } = await import("../commands/open.ts");
  const signals = watchSignals();
  const folder = makeRunFolder(flags.out, settings.root, entry.host.configNames ?? []);
  const output = new Output({ live: false });
  output.print(`Starting ${name} in ${folder}`);
  let keep = flags.keep;
  try {
    using report = new ConsoleReport(output, () => undefined);
    const listeners = listenersOf(report.handle);
    const storeFolder = flags.cache ? undefined : join(folder, "store");
    using preparation = new Preparation(settings, { signal: signals.signal, storeFolder, ...listeners });
    const plugin = flags.plugin && settings.plugin;
    const { scenario } = flags;
    const { exit, warnings } = await openHost({
      settings,
      entry,
      plugin,
      scenario,
      folder,
      preparation,
      user,
      ...signals,
    });
    for (const warning of warnings) listeners.warn(warning);
    if (exit && exit.code !== 0) {
      output.print(`${name} ${describeExit(exit)}.`);
      process.exitCode = EXIT_CODES.failed;
    }
  } catch (error) {
    keep ||= !(error instanceof Interrupted) && existsSync(foldersUnder(folder).evidence);
    throw error;
  } finally {
    if (!keep) remove(folder);
  }
}

export function addOpen(program: Command): void {
  startsHosts(program.command("open"))
    .description("use the sandboxed host by hand, with the packed plugin")
    .argument("<host>", "a name from the config")
    .option("--scenario <name>", "use this scenario's sandbox and options")
    .option("--no-plugin", "leave the plugin out")
    .action(open);
}
