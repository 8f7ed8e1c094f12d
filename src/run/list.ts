import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Fault } from "../base/errors.ts";
import { readJson } from "../base/files.ts";
import { didYouMean, firstDuplicate } from "../base/names.ts";
import { indent, lastLines } from "../base/text.ts";
import { timeoutsOf } from "../config/options.ts";
import type { Settings } from "../config/settings.ts";
import { TimedOut } from "../process/run.ts";
import type { Listed, Listing } from "./job.ts";
import { spawnWorker } from "./spawn-worker.ts";

function scenarioFiles({ root, scenarios }: Settings): string[] {
  const matches = (pattern: string) => {
    const literal = resolve(root, pattern);
    if (Bun.file(literal).size) return [literal];
    const found = [...new Bun.Glob(pattern).scanSync({ cwd: root })];
    return found
      .filter((path) => !/(^|\/)node_modules\//.test(path))
      .map((path) => resolve(root, path))
      .sort();
  };
  const files = [...new Set(scenarios.flatMap(matches))];
  if (!files.length) throw new Fault(`No scenario is selected: no file in ${root} matches ${scenarios.join(" or ")}.`);
  return files;
}

function checkNames(scenarios: Listed[], { hosts }: Settings): void {
  const duplicate = firstDuplicate(scenarios.map(({ name }) => name));
  if (duplicate) {
    const places = scenarios
      .filter(({ name }) => name.toLowerCase() === duplicate.toLowerCase())
      .map(({ source }) => `${source?.file}:${source?.line}`);
    throw new Fault(`The scenario name "${duplicate}" is a duplicate, ignoring case: ${places.join(" and ")}.`);
  }
  const known = hosts.map(({ name }) => name);
  for (const scenario of scenarios) {
    const unknown = scenario.hosts?.find((name) => !known.includes(name));
    if (unknown)
      throw new Fault(`Scenario "${scenario.name}" names the unknown host "${unknown}".${didYouMean(unknown, known)}`);
  }
}

/** Imports the scenario files in a bounded child, which starts no host. */
export async function listScenarios(settings: Settings, signal: AbortSignal): Promise<Listed[]> {
  const { startupMs } = timeoutsOf(settings.shared);
  const options = { what: "The listing of scenarios", cwd: settings.root, timeoutMs: startupMs, signal };
  const read = (path: string) => (existsSync(path) ? (readJson(path) as Listing) : { importing: "the scenarios" });
  const { result, end, output } = await spawnWorker({ type: "list", files: scenarioFiles(settings) }, options, read);
  if ("error" in end && !(end.error instanceof TimedOut)) throw end.error;
  if ("error" in result) throw new Fault(result.error);
  if ("importing" in result) {
    const how = "error" in end ? `did not end within ${startupMs} ms` : "ended the process that lists scenarios";
    throw new Fault(`The import of ${result.importing} ${how}.\n${indent(lastLines(output, 15))}`.trim());
  }
  checkNames(result.scenarios, settings);
  return result.scenarios;
}
