import { Fault } from "../base/errors.ts";

/** A named pipe. The runtime has no call that makes one. */
export function makeFifo(path: string): void {
  const { success, stderr } = Bun.spawnSync(["mkfifo", "-m", "600", path], { env: { PATH: "/usr/bin:/bin" } });
  if (!success) throw new Fault(`Cannot make ${path}: ${stderr}`);
}
