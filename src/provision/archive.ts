import { join } from "node:path";
import { Fault } from "../base/errors.ts";
import { indent } from "../base/text.ts";
import { BUN, QUIET_BUN } from "../process/bun.ts";
import { run } from "../process/run.ts";
import type { ProvisionContext } from "./context.ts";
import { download, type HttpContext, type Request, Unavailable } from "./http.ts";
import { integrityOf } from "./integrity.ts";

export async function downloadVerified(
  { what, integrity, ...request }: Request & { what: string; integrity: string },
  path: string,
  context: ProvisionContext,
): Promise<void> {
  await download({ ...request, progress: (bytes, total) => context.progress(what, bytes, total) }, path, context);
  const actual = await integrityOf(path, integrity);
  if (actual !== integrity)
    throw new Fault(
      `${request.spec ?? request.address} has the wrong digest.\n  expected ${integrity}\n  received ${actual}`,
    );
}

/** Moves on to the next source only when one is not found or unreachable. */
export async function fromFirst<From, Result>(key: string, sources: From[], take: (source: From) => Promise<Result>) {
  const misses: string[] = [];
  for (const source of sources) {
    try {
      return await take(source);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      misses.push(error.message);
    }
  }
  throw new Unavailable(`No source has ${key}:\n${indent(misses.join("\n"))}`);
}

/**
 * `origin` is where the archive came from; its ending tells a `.zip` or a `.conda`, and any other is a tar.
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
    /\.(zip|conda)(\?|$)/.exec(origin)?.[1] ?? "tar",
    archive,
    folder,
  ];
  const result = await run({ what: `Unpacking ${origin}`, command, cwd: "/", env: QUIET_BUN, timeoutMs, signal });
  if (!result.ok) throw new Fault(`${origin} cannot be unpacked: ${result.output.trim()}.`);
}
