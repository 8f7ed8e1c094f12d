import { relative } from "node:path";
import { messageOf } from "../base/errors.ts";
import { writeJson } from "../base/files.ts";
import { shellWord } from "../base/text.ts";
import { selectHosts } from "../config/host-entry.ts";
import { findConfig, loadSettings, type Settings } from "../config/settings.ts";
import type { Summary } from "../evidence/schema.ts";
import { EXIT_CODES } from "../evidence/status.ts";
import { ConsoleReport, type Rerun } from "../report/console.ts";
import { Output } from "../report/output.ts";
import type { Invocation } from "../run/command.ts";
import type { CommonFlags } from "./flags.ts";
import { watchSignals } from "./signals.ts";

function rerunner({ file }: Settings, flags: CommonFlags & { rerunnable: boolean }): Rerun {
  return (host, scenario, withoutPlugin) => {
    if (!file || !flags.rerunnable) return undefined;
    const words = ["npx", "tuiproof", "run", host, "--grep", `^${scenario.replaceAll(".", "\\.")}$`];
    if (file !== findConfig()) words.push("--config", relative(process.cwd(), file));
    if (flags.settle) words.push("--settle", flags.settle);
    if (withoutPlugin) words.push("--no-plugin");
    return words.map(shellWord).join(" ");
  };
}

/** Runs a command that starts hosts, shows it, writes its reports, and gives its exit code. */
export async function invoke(
  hostNames: string[],
  flags: CommonFlags,
  work: (invocation: Invocation) => Promise<Summary>,
  given?: Settings,
): Promise<number> {
  const loaded = given ?? (await loadSettings(flags.config));
  const settings = { ...loaded, shared: { ...loaded.shared, settle: flags.settle ?? loaded.shared.settle } };
  const hosts = selectHosts(settings.hosts, hostNames);
  const output = new Output();
  using report = new ConsoleReport(output, rerunner(settings, { ...flags, rerunnable: !given }));
  let folder = "";
  const summary = await work({
    ...watchSignals(),
    settings,
    hosts,
    out: flags.out,
    cache: flags.cache,
    keep: !!flags.keep,
    jobs: flags.jobs,
    grep: flags.grep,
    emit(event) {
      if (event.type === "begin") folder ||= event.folder;
      report.handle(event);
    },
  });
  try {
    (await import("../report/publish.ts")).publishRun(folder);
  } catch (error) {
    output.print({ text: `The reports could not be written: ${messageOf(error)}`, tone: "red" });
    if (summary.status === "interrupted") return summary.exitCode ?? EXIT_CODES.error;
    Object.assign(summary, {
      status: "error",
      exitCode: EXIT_CODES.error,
      error: summary.error ?? { message: messageOf(error) },
    });
    writeJson(`${folder}/summary.json`, summary);
  }
  return summary.exitCode ?? EXIT_CODES.error;
}
