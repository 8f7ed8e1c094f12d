import { readSync } from "node:fs";
import { Fault } from "../base/errors.ts";
import { isReadable } from "../process/linux.ts";
import { portable } from "../process/table.ts";
import type { UserTerminal } from "./handover.ts";

const POLL_MS = 8;

/** A terminal may report no size at all. */
const bounded = (size: number, otherwise: number) => Math.min(Math.max(size || otherwise, 2), 1000);

export const hasTerminal = () => !!process.stdin.isTTY && !!process.stdout.isTTY;

/** Bun's stream of a terminal may end after a key, once children have come and gone, and cannot be begun again. */
function poll(receive: (bytes: Uint8Array) => void): () => void {
  const timer = setInterval(() => {
    if (!isReadable(0)) return;
    const bytes = Buffer.alloc(4096);
    receive(bytes.subarray(0, readSync(0, bytes)));
  }, POLL_MS);
  return () => clearInterval(timer);
}

function stream(receive: (bytes: Uint8Array) => void): () => void {
  process.stdin.on("data", receive).resume();
  return () => process.stdin.off("data", receive).pause();
}

function listen(receive: (bytes: Uint8Array) => void): Disposable {
  process.stdin.setRawMode(true);
  const stop = (portable ? stream : poll)(receive);
  return {
    [Symbol.dispose]() {
      stop();
      process.stdin.setRawMode(false);
    },
  };
}

export function userTerminal(command: string): UserTerminal {
  const { stdout } = process;
  if (!hasTerminal()) throw new Fault(`${command} needs a terminal.`);
  return {
    size: () => ({ cols: bounded(stdout.columns, 80), rows: bounded(stdout.rows, 24) }),
    write: (text) => void stdout.write(text),
    listen,
  };
}
