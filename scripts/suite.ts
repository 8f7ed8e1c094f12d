// Runs test/<suite>/*.<suite>.ts, which a bare `bun test` does not discover: suite.ts SUITE [part of a file name] [flags]
import { BUN } from "../src/process/bun.ts";
import { passThrough, ROOT } from "./cli.ts";

const [suite, ...args] = process.argv.slice(2);
const part = args[0]?.startsWith("-") ? "" : (args.shift() ?? "");
const files = [...new Bun.Glob(`test/${suite}/*${part}*.${suite}.ts`).scanSync(ROOT)].sort().map((file) => `./${file}`);
if (!files.length) throw new Error(`No file of the ${suite} suite matches "${part}".`);
// These tests mostly wait on child processes, and each holds its own deadline.
const atOnce = suite === "integration" ? 4 : 2;
process.exit(
  await passThrough([...BUN, "test", "--timeout=1800000", `--max-concurrency=${atOnce}`, ...args, ...files]),
);
