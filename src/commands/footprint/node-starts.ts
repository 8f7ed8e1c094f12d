// The variables that lead Node to our proxy make each of its starts slower. That time is not the plugin's.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readLog } from "../../base/files.ts";
import type { Session } from "../../session/session.ts";
import { median } from "./timing.ts";

const logIn = (env: Record<string, string>) => join(`${env.TMPDIR}`, ".node-starts");

/** Has each Node of the sandbox note when it has started. It changes `env` in place. */
export function noteNodeStarts(env: Record<string, string>): void {
  const script = `${logIn(env)}.cjs`;
  writeFileSync(
    script,
    `try { require("fs").appendFileSync(${JSON.stringify(logIn(env))}, Date.now() + "\\n"); } catch {}`,
  );
  env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(script)}`;
}

export class NodeStarts {
  #session: Session;
  #delayMs: number | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  async #measureDelay(): Promise<number> {
    const { sandboxed, sandbox, patienceMs } = this.#session;
    // Not the host's own variables: its PATH may lead to a wrapper that sets the proxy's again.
    const { NODE_OPTIONS: _, ...proxied } = sandbox.env;
    const { NODE_USE_ENV_PROXY: __, NODE_EXTRA_CA_CERTS: ___, ...plain } = proxied;
    if (!sandbox.has("node")) return 0;
    const timeWith = async (env: Record<string, string>) => {
      const { stdout } = await sandboxed.exec(["node", "-p", "Math.round(performance.now()) + ''"], env, patienceMs);
      return Number(stdout);
    };
    const delays: number[] = [];
    for (const _ of [1, 2, 3, 4, 5]) delays.push((await timeWith(proxied)) - (await timeWith(plain)));
    return Math.max(0, median(delays) || 0);
  }

  /** The time that was lost between two moments of the host's present start. Starts side by side count once. */
  async lostMs(fromMs: number, toMs: number): Promise<number> {
    const offset = Date.now() - this.#session.clockMs;
    const starts = readLog(logIn(this.#session.sandbox.env))
      .split("\n")
      .map((line) => Number(line) - offset)
      .filter((at) => fromMs < at && at <= toMs);
    if (!starts.length) return 0;
    this.#delayMs ??= await this.#measureDelay();
    const delayMs = this.#delayMs;
    return starts.reduce((sum, at, index) => sum + Math.min(delayMs, at - (starts[index - 1] ?? fromMs)), 0);
  }
}
