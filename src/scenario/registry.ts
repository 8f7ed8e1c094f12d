import type * as api from "../../types/index.js";
import { Fault } from "../base/errors.ts";
import type { SourceLine } from "../evidence/schema.ts";
import { sourceOf } from "./source.ts";

export interface Declared {
  name: string;
  options: api.ScenarioOptions;
  body: api.ScenarioBody;
  source: SourceLine | undefined;
}

let declared: Declared[] | undefined;

/** Called by a worker before it imports scenario files. The list fills as they are imported. */
export function collectScenarios(): Declared[] {
  declared = [];
  return declared;
}

export const scenario: typeof api.scenario = (
  name: string,
  second: api.ScenarioOptions | api.ScenarioBody,
  third?: api.ScenarioBody,
) => {
  if (!declared) throw new Fault(`Scenario "${name}" needs a host and a packed plugin. Run it with: npx tuiproof run`);
  if (Object.isFrozen(declared))
    throw new Fault(`Scenario "${name}" is declared too late. Declare it as its file is imported.`);
  const [options, body] = typeof second === "function" ? [{}, second] : [second, third];
  if (typeof body !== "function") throw new Fault(`Scenario "${name}" has no body.`);
  declared.push({ name, options, body, source: sourceOf() });
};
