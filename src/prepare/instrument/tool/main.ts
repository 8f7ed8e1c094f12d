// The instrumenter's own process: main.mjs <order file> <result file>. It runs under Node, since Stryker fails under Bun.
import { readFileSync, writeFileSync } from "node:fs";
import { withCounters } from "./counters.ts";
import { withMutants } from "./mutants.ts";
import type { Order, Rewritten } from "./protocol.ts";
import { Rewriter } from "./rewriter.ts";

const [orderFile = "", resultFile = ""] = process.argv.slice(2);
const order: Order = JSON.parse(readFileSync(orderFile, "utf8"));

/** Declarations are hoisted, so these can go last, where they move no line. */
const helpers = (mark: string, firstSlot: number) => `
function __tuiproof() { return globalThis.__tuiproofRuntime || (globalThis.__tuiproofRuntime = (${order.runtime})()); }
function __tuiproofSlot(index) { return ${firstSlot} + index; }
function __tuiproofHit(index) { __tuiproof().hit("${mark}", __tuiproofSlot(index)); }
`;

const rewriter = new Rewriter(order.tools);
const rewrite = order.for === "coverage" ? withCounters(rewriter) : await withMutants(rewriter);
const results: Rewritten[] = [];
let firstSlot = 1;
for (const { path, text, mark } of order.files) {
  try {
    const { code, places } = await rewrite(path, text);
    results.push({ code: code + helpers(mark, firstSlot), firstSlot, places });
    firstSlot += places.length;
  } catch (error) {
    results.push({ error: (error instanceof Error ? error.message : `${error}`).replace(`${process.cwd()}/`, "") });
  }
}
writeFileSync(resultFile, JSON.stringify(results));
