import type { Instrumented } from "../../prepare/instrument/counts.ts";
import { keyOf } from "../../runner/select.ts";
import type { Result } from "../../runner/suite.ts";
import type { Mutant } from "./mutants.ts";

/** A mutant may be hit so many times as often as it was reached, and this often in any case. */
const HIT_LIMIT = { times: 100, least: 100_000 };

/** What the unchanged plugin's run has shown, and what the mutants so far have. */
export class Baseline {
  #results: Result[];
  #counts: Map<string, number[]>;
  /** By file, the mutants that some scenario does not reach. The rest, such as what loading runs, tell none apart. */
  #telling: Map<string, Mutant[]>;
  #tries: { key: string; mutant: Mutant; killed: boolean }[] = [];

  /** `counts` goes by each scenario's key. `mutants` are all of the plugin's, and not only those to judge. */
  constructor(results: Result[], counts: Map<string, number[]>, mutants: Mutant[]) {
    this.#results = results;
    this.#counts = counts;
    const telling = mutants.filter((mutant) => results.some((result) => !this.#hits(result, mutant)));
    this.#telling = Map.groupBy(telling, ({ about }) => about.file);
  }

  #hits = (result: Result, { slot }: Mutant) => this.#counts.get(keyOf(result))?.[slot] ?? 0;

  #reachOf(mutant: Mutant): { reaching: Result[]; mostHits: number } {
    const reaching = this.#results.filter((result) => this.#hits(result, mutant));
    return { reaching, mostHits: Math.max(...reaching.map((result) => this.#hits(result, mutant))) };
  }

  /** The share of the mutant's file that a scenario runs. */
  #breadthOf(result: Result, { about }: Mutant): number {
    const telling = this.#telling.get(about.file) ?? [];
    return (telling.filter((other) => this.#hits(result, other)).length + 1) / (telling.length + 1);
  }

  /** One that has killed mutants nearby is likely to again. Before any has, one that runs much there, and often, is. */
  #chanceOf(result: Result, mutant: Mutant, mostHits: number): number {
    const often = Math.log1p(this.#hits(result, mutant)) / Math.log1p(mostHits);
    let [kills, tries] = [0.02 + 0.35 * often * this.#breadthOf(result, mutant), 0.4];
    for (const {
      key,
      mutant: { about },
      killed,
    } of this.#tries) {
      if (key !== keyOf(result) || about.file !== mutant.about.file) continue;
      const weight = 1 / (1 + Math.abs(about.line - mutant.about.line)) ** 2;
      tries += weight;
      if (killed) kills += weight;
    }
    return kills / tries;
  }

  get all(): Result[] {
    return this.#results;
  }

  /** The scenarios that reach it, with the likeliest killer for its time first. */
  reaching(mutant: Mutant): Result[] {
    const { reaching, mostHits } = this.#reachOf(mutant);
    const worthOf = (result: Result) => {
      const chance = this.#chanceOf(result, mutant, mostHits);
      const { durationMs, bodyMs } = result.record;
      // A kill ends the body, half way on average.
      return chance / (durationMs - (chance * (bodyMs ?? 0)) / 2);
    };
    const worth = new Map(reaching.map((result) => [result, worthOf(result)]));
    return reaching.sort((a, b) => (worth.get(b) ?? 0) - (worth.get(a) ?? 0));
  }

  noteTry(mutant: Mutant, result: Result, killed: boolean): void {
    this.#tries.push({ key: keyOf(result), mutant, killed });
  }

  /** With `isBounded`, a wait is cut short by the times of the scenarios that reach it. */
  switchOn(mutant: Mutant, isBounded: boolean): Instrumented {
    const { reaching, mostHits } = this.#reachOf(mutant);
    const checkpoints = reaching
      .flatMap(({ record }) => record.checkpoints)
      .sort((a, b) => a.durationMs - b.durationMs);
    const baseline = {
      checkpointMs: Object.fromEntries(checkpoints.map(({ name, durationMs }) => [name, durationMs])),
      bodyMs: Math.max(...reaching.map(({ record }) => record.bodyMs ?? 0)),
    };
    const hitLimit = Math.max(HIT_LIMIT.least, HIT_LIMIT.times * mostHits);
    const bounds = { hitLimit, ...(isBounded && { baseline }) };
    return { for: "mutants", mutant: { name: mutant.about.name, slot: mutant.slot, ...bounds } };
  }
}
