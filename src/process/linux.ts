import { dlopen } from "bun:ffi";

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
