import { join } from "node:path";

export const ROOT = join(import.meta.dir, "..");
export const TUIPROOF = ["node", join(ROOT, "bin/tuiproof.js")];

/** Runs a command on this terminal, hands it our signals, and gives its exit code. */
export async function passThrough(command: string[], env: Record<string, string> = {}, cwd = ROOT): Promise<number> {
  const child = Bun.spawn(command, { cwd, env: { ...process.env, ...env }, stdio: ["inherit", "inherit", "inherit"] });
  const forward = (signal: NodeJS.Signals) => child.kill(signal);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, forward);
  const code = await child.exited;
  for (const signal of signals) process.off(signal, forward);
  return code;
}
