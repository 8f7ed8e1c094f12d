// Runs test/<suite>/*.<suite>.ts, which a bare `bun test` does not discover: suite.ts SUITE [part of a file name] [flags]
import { dirname } from "node:path";
import { Stop } from "../src/base/stop.ts";
import { settingsOf } from "../src/config/settings.ts";
import { provisionContext } from "../src/prepare/find-host.ts";
import { BUN } from "../src/process/bun.ts";
import { provisionBubblewrap } from "../src/provision/bubblewrap.ts";
import { nodeForRoutes } from "../src/provision/node-runtime.ts";
import { cacheFolder } from "../src/provision/store.ts";
import { passThrough, printedWhole, ROOT } from "./cli.ts";

const [suite, ...args] = process.argv.slice(2);
const part = args[0]?.startsWith("-") ? "" : (args.shift() ?? "");
const files = [...new Bun.Glob(`test/${suite}/*${part}*.${suite}.ts`).scanSync(ROOT)].sort().map((file) => `./${file}`);
if (!files.length) throw new Error(`No file of the ${suite} suite matches "${part}".`);
// Most tests have an empty cache and no network.
const context = provisionContext(settingsOf({}, ROOT), cacheFolder(), new Stop().signal);
const [bubblewrap] = await Promise.all([provisionBubblewrap(context), nodeForRoutes(context)]);
const PATH = [process.env.PATH, bubblewrap && dirname(bubblewrap)].filter(Boolean).join(":");
// These tests mostly wait on child processes, and each holds its own deadline.
const bunTest = (atOnce: number) => [...BUN, "test", "--timeout=1800000", `--max-concurrency=${atOnce}`, ...args];
if (suite !== "integration") process.exit(await passThrough([...bunTest(2), ...files], { PATH }));
if (part || args.length) process.exit(await passThrough([...bunTest(4), ...files], { PATH }));

// Bun takes one file at a time, which leaves a core idle at the end of each. So the whole suite goes in two lanes.
const red: string[] = [];
let signalled = 0;
async function lane(): Promise<void> {
  for (let file = files.shift(); file; file = files.shift()) {
    const code = await printedWhole([...bunTest(2), file], { PATH });
    if (code) red.push(file);
    if (code > 128) [signalled, files.length] = [code, 0];
  }
}
await Promise.all([lane(), lane()]);
if (signalled) process.exit(signalled);
console.log(red.length ? `\nThese did not pass: ${red.join(", ")}.` : "\nEvery file passed.");
process.exit(red.length ? 1 : 0);
