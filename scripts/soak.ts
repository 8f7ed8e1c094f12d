// 200 real scenarios with two jobs, half of them with every core kept busy. Linux only.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../src/base/files.ts";
import { everyRun, readRun } from "../src/evidence/read.ts";
import { BUN } from "../src/process/bun.ts";
import { becomeSubreaper } from "../src/process/linux.ts";
import { lookUp, type ProcessInfo } from "../src/process/table.ts";
import { Tree } from "../src/process/tree.ts";
import { ROOT } from "./cli.ts";
import { busyCores } from "./load.ts";

/** Rounds of the five scenarios. v1 takes three times as long to boot. */
const ROUNDS = { v2: 16, v1: 4 };

// Whatever outlives a run becomes a child of this process.
becomeSubreaper();
const tree = new Tree(lookUp(process.pid) as ProcessInfo);
const base = mkdtempSync("/tmp/soak");
const scratch = join(base, "s");
mkdirSync(scratch);
const problems: string[] = [];
let passed = 0;

async function soak(label: string, host: string, rounds: number): Promise<void> {
  const out = join(base, label);
  const before = new Set(tree.scan().map(({ pid }) => pid));
  const command = [
    ...BUN,
    join(ROOT, "src/cli/main.ts"),
    "run",
    host,
    "--repeat",
    `${rounds}`,
    "--jobs",
    "2",
    "--out",
    out,
  ];
  const launcher = Bun.spawn(command, {
    cwd: ROOT,
    env: { ...process.env, TUIPROOF_SCRATCH: scratch, TMPDIR: scratch },
    stdout: "ignore",
    stderr: "inherit",
  });
  /** The fewest files that the launcher had open in each round. */
  const openFiles: number[] = [];
  while (launcher.exitCode === null && launcher.signalCode === null) {
    if (existsSync(join(out, "runs")) && readFileSync(`/proc/${launcher.pid}/cmdline`).length) {
      const round = readdirSync(join(out, "runs")).length - 1;
      openFiles[round] = Math.min(openFiles[round] ?? Infinity, readdirSync(`/proc/${launcher.pid}/fd`).length);
    }
    await Bun.sleep(100);
  }
  const records = everyRun(readRun(out)).flatMap(({ receipts }) => receipts.flatMap(({ scenarios }) => scenarios));
  const red = records.filter(({ status }) => status !== "passed");
  const survivors = tree.scan().filter(({ pid }) => !before.has(pid));
  const [early = 0, late = 0] = [Math.max(...openFiles.slice(1, 3)), openFiles.at(-1)];
  passed += records.length - red.length;
  problems.push(
    ...red.map(({ name, error }) => `${label} ${name}: ${error?.message}`),
    ...survivors.map(({ pid }) => `${label}: process ${pid} survived`),
    ...readdirSync(scratch).map((name) => `${label}: ${join(scratch, name)} was left`),
    ...(late > early ? [`${label}: open files grew from ${early} to ${late}`] : []),
    ...(launcher.exitCode ? [`${label}: exit code ${launcher.exitCode}; see ${out}`] : []),
  );
  console.log(
    `${label}: ${records.length - red.length}/${records.length} passed, ${survivors.length} survivors, open files by round ${openFiles.join(" ")}`,
  );
}

for (const busy of [false, true]) {
  using _ = busy ? busyCores() : undefined;
  for (const [host, rounds] of Object.entries(ROUNDS)) await soak(`${host}-${busy ? "busy" : "calm"}`, host, rounds);
}
if (!problems.length) remove(base);
console.log([...problems, `${passed} scenarios passed, with ${problems.length} problems.`].join("\n"));
process.exit(problems.length ? 1 : 0);
