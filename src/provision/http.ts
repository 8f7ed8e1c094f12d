import { closeSync, openSync, writeFileSync } from "node:fs";
import { errorCode, Fault, messageOf } from "../base/errors.ts";
import { formatBytes, LIMITS } from "../base/limits.ts";
import { Stop } from "../base/stop.ts";
import { within } from "../base/time.ts";
import { withoutUserInfo } from "../sandbox/environment.ts";
import type { Network } from "../sandbox/network.ts";

/** Not found, or unreachable: the only faults after which the next source is tried. */
export class Unavailable extends Fault {}

export interface HttpContext {
  projectRoot: string;
  network: Network;
  /** For a whole download. */
  timeoutMs: number;
  /** For the first byte, and between any two. */
  stallMs: number;
  signal: AbortSignal;
}

/** Bun follows the proxy variables by itself, but does not know npm's settings. */
function route(url: URL, { npm, env }: Network): BunFetchRequestInit {
  const direct = `${npm.noproxy},${env.NO_PROXY}`
    .split(",")
    .some((host) => host.trim() && url.hostname.endsWith(host.trim()));
  const proxy = direct ? undefined : (npm["https-proxy"] ?? npm.proxy);
  return { ...(proxy && { proxy }), ...(npm.cafile && { tls: { ca: Bun.file(npm.cafile) } }) };
}

/** Hands each chunk of the body to `take`, within the deadlines and the limit on an archive. */
async function stream(
  address: string,
  accept: string,
  context: HttpContext,
  take: (chunk: Uint8Array, total: number) => void,
) {
  const url = withoutUserInfo(address);
  const { timeoutMs, stallMs, signal } = context;
  const request = new Stop();
  const deadline = performance.now() + timeoutMs;
  const waitMs = () => Math.min(stallMs, deadline - performance.now());
  const tooLarge = () => new Fault(`${url} is past the limit of ${formatBytes(LIMITS.archive)} on an archive.`);
  try {
    const answer = fetch(url, {
      ...route(new URL(url), context.network),
      headers: { accept },
      signal: request.signal,
    }).catch((error) => {
      // When the end comes close behind the headers, Bun reports it here and not in the body.
      if (errorCode(error) === "ECONNRESET") throw new Fault(`The download of ${url} was cut off: ${messageOf(error)}`);
      throw new Unavailable(`${url} is unreachable: ${messageOf(error)}`);
    });
    const response = await within(
      waitMs(),
      answer,
      () => new Unavailable(`${url} is unreachable: no answer in time.`),
      signal,
    );
    if ([404, 410].includes(response.status)) throw new Unavailable(`${url} was not found.`);
    if (response.status >= 500) throw new Unavailable(`${url} is unreachable: HTTP ${response.status}.`);
    if (!response.ok || !response.body)
      throw new Fault(`${url} answered HTTP ${response.status}. No credential is ever sent.`);
    const total = Number(response.headers.get("content-length"));
    if (total > LIMITS.archive) throw tooLarge();
    const reader = response.body.getReader();
    for (let size = 0; ; ) {
      const next = reader.read().catch((error) => {
        throw new Fault(`The download of ${url} was cut off after ${size} bytes: ${messageOf(error)}`);
      });
      const late = () => new Fault(`The download of ${url} stalled or ran out of time after ${size} bytes.`);
      const { value } = await within(waitMs(), next, late, signal);
      if (!value) return;
      size += value.length;
      if (size > LIMITS.archive) throw tooLarge();
      take(value, total);
    }
  } finally {
    request.abort();
  }
}

export async function fetchJson(url: string, accept: string, context: HttpContext): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  await stream(url, accept, context, (chunk) => chunks.push(chunk));
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Fault(`${url} did not answer with JSON.`);
  }
}

export async function download(
  url: string,
  path: string,
  context: HttpContext,
  progress: (bytes: number, total: number) => void,
) {
  const file = openSync(path, "w");
  let bytes = 0;
  try {
    await stream(url, "*/*", context, (chunk, total) => {
      writeFileSync(file, chunk);
      bytes += chunk.length;
      progress(bytes, total);
    });
  } finally {
    closeSync(file);
  }
}
