import { Fault } from "../base/errors.ts";
import type { UserTerminal } from "./handover.ts";

/** A terminal may report no size at all. */
const bounded = (size: number, otherwise: number) => Math.min(Math.max(size || otherwise, 2), 1000);

export const hasTerminal = () => !!process.stdin.isTTY && !!process.stdout.isTTY;

export function userTerminal(command: string): UserTerminal {
  const { stdin, stdout } = process;
  if (!hasTerminal()) throw new Fault(`${command} needs a terminal.`);
  return {
    size: () => ({ cols: bounded(stdout.columns, 80), rows: bounded(stdout.rows, 24) }),
    write: (text) => void stdout.write(text),
    listen(receive) {
      stdin.setRawMode(true).on("data", receive).resume();
      return { [Symbol.dispose]: () => void stdin.off("data", receive).pause().setRawMode(false) };
    },
  };
}
