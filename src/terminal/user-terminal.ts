import { closeSync, constants, openSync, readSync } from "node:fs";
import { Fault } from "../base/errors.ts";
import type { UserTerminal } from "./handover.ts";

const POLL_MS = 8;

/** A terminal may report no size at all. */
const bounded = (size: number, otherwise: number) => Math.min(Math.max(size || otherwise, 2), 1000);

export const hasTerminal = () => !!process.stdin.isTTY && !!process.stdout.isTTY;

function readTyped(terminal: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(4096);
  try {
    return bytes.subarray(0, readSync(terminal, bytes));
  } catch {
    return bytes.subarray(0, 0); // Nothing was typed, or the terminal has hung up, which a signal tells.
  }
}

/** Not by `process.stdin`: in a process that runs children, Bun's stream may end after a key, and cannot be begun again. */
function listen(receive: (bytes: Uint8Array) => void): Disposable {
  const terminal = openSync("/dev/tty", constants.O_RDONLY | constants.O_NONBLOCK);
  process.stdin.setRawMode(true);
  const timer = setInterval(() => {
    const typed = readTyped(terminal);
    if (typed.length) receive(typed);
  }, POLL_MS);
  const listening = new DisposableStack();
  listening.defer(() => {
    clearInterval(timer);
    closeSync(terminal);
    process.stdin.setRawMode(false);
  });
  return listening;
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
