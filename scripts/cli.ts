import { join } from "node:path";

export const ROOT = join(import.meta.dir, "..");
export const TUIPROOF = ["node", join(ROOT, "bin/tuiproof.js")];

/** Hands a child our signals, and gives its exit code. */
async function endOf(child: Bun.Subprocess): Promise<number> {
  const forward = (signal: NodeJS.Signals) => child.kill(signal);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, forward);
  const code = await child.exited;
  for (const signal of signals) process.off(signal, forward);
  return code;
}

/** Runs a command on this terminal. */
export const passThrough = (command: string[], env: Record<string, string> = {}, cwd = ROOT) =>
  endOf(Bun.spawn(command, { cwd, env: { ...process.env, ...env }, stdio: ["inherit", "inherit", "inherit"] }));

/** Runs a command, and prints its output once it has ended, so that those of two are not mixed. */
export async function printedWhole(command: string[], env: Record<string, string>): Promise<number> {
  const child = Bun.spawn(command, { cwd: ROOT, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const texts = [child.stdout, child.stderr].map((stream) => new Response(stream).text());
  const code = await endOf(child);
  await Bun.write(Bun.stdout, (await Promise.all(texts)).join(""));
  return code;
}
