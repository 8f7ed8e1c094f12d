import type { Command } from "commander";
import { configFileOf } from "../config/settings.ts";
import { EXIT_CODES } from "../evidence/status.ts";
import { describeExit } from "../process/owned.ts";
import { Output } from "../report/output.ts";
import { userTerminal } from "../terminal/user-terminal.ts";
import { choosesSandbox, type LoneFlags, takesOneHost, withLoneHost } from "./lone.ts";

async function open(name: string, flags: LoneFlags): Promise<void> {
  // Of two things that are wrong, a missing config is the one to mend first.
  configFileOf(flags.config);
  const user = userTerminal("open");
  const { openHost } = await import("../commands/open.ts");
  const output = new Output({ live: false });
  await withLoneHost(name, flags, output, async (request) => {
    const { exit, warnings } = await openHost(request, user);
    if (exit && exit.code !== 0) {
      output.print(`${name} ${describeExit(exit)}.`);
      process.exitCode = EXIT_CODES.failed;
    }
    return warnings;
  });
}

export function addOpen(program: Command): void {
  choosesSandbox(takesOneHost(program.command("open")))
    .description("use the sandboxed host by hand, with the packed plugin")
    .action(open);
}
