import { Fault, messageOf } from "../base/errors.ts";
import { writeJson } from "../base/files.ts";
import { NAME, NAME_RULE } from "../base/names.ts";
import { checkScenarioOptions } from "../config/schema.ts";
import type { Declared } from "../scenario/registry.ts";
import type { Listed, Listing, ListJob } from "./job.ts";

function describe({ name, options, source }: Declared, file: string): Listed {
  const where = `${source?.file ?? file}:${source?.line ?? 1}`;
  if (typeof name !== "string" || !NAME.test(name))
    throw new Fault(`${where}: the scenario name ${JSON.stringify(name)} ${NAME_RULE}.`);
  if (name.toLowerCase() === "receipt.json")
    throw new Fault(`${where}: the scenario name "${name}" is taken by the receipt.`);
  const { hosts, withoutPlugin, model, timeouts } = checkScenarioOptions(options, `${where}: scenario "${name}"`);
  return { name, file, source, hosts, withoutPlugin, model, timeouts };
}

export function list(job: ListJob, declared: Declared[], files: Map<unknown, string>, misconduct: AbortSignal): void {
  let listing: Listing;
  try {
    misconduct.throwIfAborted();
    // One inside a describe() is declared after all the imports.
    listing = {
      scenarios: declared.map((scenario) => describe(scenario, files.get(scenario) ?? scenario.source?.file ?? "")),
    };
  } catch (error) {
    listing = { error: messageOf(error) };
  }
  writeJson(job.result, listing);
}
