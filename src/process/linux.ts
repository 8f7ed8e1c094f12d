import { dlopen } from "bun:ffi";
import { closeSync, constants, openSync } from "node:fs";
import { isatty } from "node:tty";

const PR_SET_CHILD_SUBREAPER = 36;
const WNOHANG = 1;

/** Makes this process adopt every orphan below it, and leave its owner's group. Gives a way to reap an orphan. */
export function becomeSubreaper(): (pid: number) => void {
  const { symbols: libc } = dlopen("libc.so.6", {
    prctl: { args: ["i32", "u64", "u64", "u64", "u64"], returns: "i32" },
    waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" },
    setsid: { returns: "i32" },
  });
  if (libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) !== 0) throw new Error("The kernel refused a subreaper.");
  libc.setsid();
  return (pid) => void libc.waitpid(pid, null, WNOHANG);
}

const POLLIN = 1;
let poll: ((request: Int32Array, count: number, ms: number) => number) | undefined;

/** Whether a read would not block. Asking also makes the kernel deliver what is under way. */
export function isReadable(descriptor: number): boolean {
  poll ??= dlopen("libc.so.6", { poll: { args: ["ptr", "u64", "i32"], returns: "i32" } }).symbols.poll;
  // The descriptor, and then the events that are asked for and those that are found, of two bytes each.
  const request = Int32Array.of(descriptor, POLLIN);
  return poll(request, 1, 0) > 0 && (request[1] ?? 0) >> 16 === POLLIN;
}

/** Whether its terminal holds input that a process could read. */
export function hasUnreadInput(pid: number): boolean {
  let terminal: number;
  try {
    terminal = openSync(`/proc/${pid}/fd/0`, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  } catch {
    return false; // It has gone, or closed its input.
  }
  const found = isatty(terminal) && isReadable(terminal);
  closeSync(terminal);
  return found;
}
