import { join } from "node:path";
import { Fault } from "../base/errors.ts";
import { BUN, QUIET_BUN } from "../process/bun.ts";
import { run } from "../process/run.ts";
import type { HttpContext } from "./http.ts";

/**
 * `origin` is where the archive came from; one that ends in `.zip` is a zip, and any other a tar.
 * A process of its own does the work. Bun's children inherit its open files, and a file that any process
 * holds open for writing cannot be executed.
 */
export async function unpack(
  archive: string,
  origin: string,
  folder: string,
  { timeoutMs, signal }: HttpContext,
): Promise<void> {
  const command = [
    ...BUN,
    join(import.meta.dir, "unpacker.ts"),
    /\.zip(\?|$)/.test(origin) ? "zip" : "tar",
    archive,
    folder,
  ];
  const result = await run({ what: `Unpacking ${origin}`, command, cwd: "/", env: QUIET_BUN, timeoutMs, signal });
  if (!result.ok) throw new Fault(`${origin} cannot be unpacked: ${result.output.trim()}.`);
}
