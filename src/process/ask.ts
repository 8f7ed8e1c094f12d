const ASK_MS = 15_000;

/** The output of a quick question to one of the author's own tools, in their own environment. Nothing if it fails. */
export function askProgram(command: string[], cwd: string): string | undefined {
  const { success, stdout } = Bun.spawnSync(command, { cwd, env: process.env, stderr: "ignore", timeout: ASK_MS });
  return success ? stdout.toString().trim() : undefined;
}
