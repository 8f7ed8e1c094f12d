import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const readJson = (...steps) => JSON.parse(readFileSync(join(...steps), "utf8"));

/** A copy of a run in which each host has these scenarios, each like one of its own: `{ name, like, ...changes }`. */
export function enlarge(from, to, scenarios, changes = {}) {
  cpSync(from, to, { recursive: true });
  const summary = readJson(from, "summary.json");
  for (const host of summary.hosts) {
    const receipt = readJson(from, host, "receipt.json");
    const records = scenarios.map(({ like, ...own }) => ({
      ...receipt.scenarios.find(({ name }) => name === like),
      ...own,
    }));
    writeFileSync(join(to, host, "receipt.json"), JSON.stringify({ ...receipt, scenarios: records }));
  }
  const planned = summary.hosts.flatMap((host) => scenarios.map(({ name }) => ({ host, scenario: name })));
  writeFileSync(join(to, "summary.json"), JSON.stringify({ ...summary, planned, ...changes }));
  return to;
}
