// Runs a command as init would: it adopts every orphan, so whatever outlives the command is its child.
// witness.js <report file> <grace ms> <command...>
import { dlopen } from "bun:ffi";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const [report, graceMs, ...command] = process.argv.slice(2);
const { symbols: libc } = dlopen("libc.so.6", {
  prctl: { args: ["i32", "u64", "u64", "u64", "u64"], returns: "i32" },
  waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" },
});
libc.prctl(36, 1, 0, 0, 0);

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function below(parent) {
  const tasks = read(`/proc/${parent}/stat`) ? readdirSync("/proc").filter(Number) : [];
  const table = tasks.map((pid) => [
    Number(pid),
    Number(read(`/proc/${pid}/stat`).replace(/.*\) /s, "").split(" ")[1]),
  ]);
  const descend = (root) => table.filter(([, ppid]) => ppid === root).flatMap(([pid]) => [pid, ...descend(pid)]);
  return descend(parent);
}

const child = Bun.spawn(command, { stdio: ["inherit", "inherit", "inherit"] });
writeFileSync(`${report}.pid`, `${child.pid}`);
const orphans = () => below(process.pid).filter((pid) => pid !== child.pid && libc.waitpid(pid, null, 1) !== pid);
process.on("SIGCHLD", orphans);

let peakKb = 0;
if (process.env.WITNESS_MEMORY) {
  // Shared pages count once, and the host is not the harness.
  const harness = () => below(process.pid).filter((pid) => !read(`/proc/${pid}/cmdline`).includes("stand-in/host.js"));
  const kb = (pid) => Number(/^Pss: +(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0);
  setInterval(() => {
    peakKb = Math.max(
      peakKb,
      harness().reduce((sum, pid) => sum + kb(pid), 0),
    );
  }, 200);
}

await child.exited;
for (const deadline = Date.now() + Number(graceMs); orphans().length && Date.now() < deadline; ) await Bun.sleep(25);
const left = orphans();
const survivors = left.map((pid) => read(`/proc/${pid}/cmdline`).replaceAll("\0", " "));
for (const pid of left) Bun.spawnSync(["kill", "-KILL", `${pid}`]);
writeFileSync(report, JSON.stringify({ code: child.exitCode, signal: child.signalCode, survivors, peakKb }));
process.exit(0);
