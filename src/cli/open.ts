import type { Command } from "commander";
import { EXIT_CODES } from "../evidence/status.ts";
import { describeExit } from "../process/owned.ts";
import { Output } from "../report/output.ts";
import { userTerminal } from "../terminal/user-terminal.ts";
import { choosesSandbox, type LoneFlags, takesOneHost, withLoneHost } from "./lone.ts";

async function open(name: string, flags: LoneFlags): Promise<void> {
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
