import { join } from "node:path";
import type { Command } from "commander";
import { Fault } from "../base/errors.ts";
import { remove } from "../base/files.ts";
import { type HostEntry, selectHosts } from "../config/host-entry.ts";
import { loadSettings } from "../config/settings.ts";
import { describeExit } from "../process/owned.ts";
import { ConsoleReport } from "../report/console.ts";
import { Output } from "../report/output.ts";
import { listenersOf } from "../run/events.ts";
import { makeRunFolder } from "../sandbox/location.ts";
import { Preparation } from "../session/preparation.ts";
import { type CommonFlags, startsHosts } from "./flags.ts";
import { watchSignals } from "./signals.ts";

async function open(name: string, flags: CommonFlags & { plugin: boolean }): Promise<void> {
  const settings = await loadSettings(flags.config);
  const [entry] = selectHosts(settings.hosts, [name]) as [HostEntry];
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new Fault("open needs a terminal.");
  const { openHost } = await import("../run/open.ts");
  const { signal } = watchSignals();
  const folder = makeRunFolder(flags.out, settings.root, entry.host.configNames ?? []);
  const output = new Output({ live: false });
  output.print(`Starting ${name} in ${folder}`);
  try {
    using report = new ConsoleReport(output, () => undefined);
    using preparation = new Preparation(settings, {
      signal,
      storeFolder: flags.cache ? undefined : join(folder, "store"),
      ...listenersOf(report.handle),
    });
    const exit = await openHost({ entry, plugin: flags.plugin && settings.plugin, folder, preparation, signal });
    if (exit.code !== 0) {
      output.print(`${name} ${describeExit(exit)}.`);
      process.exitCode = 1;
    }
  } finally {
    if (!flags.keep) remove(folder);
  }
}

export function addOpen(program: Command): void {
  startsHosts(program.command("open"))
    .description("use the sandboxed host by hand, with the packed plugin")
    .argument("<host>", "a name from the config")
    .option("--no-plugin", "leave the plugin out")
    .action(open);
}
