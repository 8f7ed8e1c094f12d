import { expect, test } from "bun:test";
import { Baseline } from "../../src/commands/auto-mutate/baseline.ts";
import { keyOf } from "../../src/runner/select.ts";

const mutants = [0, 1, 2, 3, 4, 5].map((slot) => ({ slot, about: { file: "a.ts", line: slot + 1 } }));

/** Each scenario is its time, and how often it runs each mutant. */
function baselineOf(scenarios) {
  const results = Object.entries(scenarios).map(([name, [durationMs]]) => ({
    host: "h",
    scenario: { name, id: name },
    record: { name, durationMs },
  }));
  const counts = new Map(results.map((result) => [keyOf(result), scenarios[result.record.name][1]]));
  return new Baseline(results, counts, mutants);
}

const order = (baseline, slot) => baseline.reaching(mutants[slot]).map(({ record }) => record.name);

test("a constant that all load meets first the scenario that uses most of its file", () => {
  const baseline = baselineOf({
    idle: [3000, [1]],
    narrow: [4000, [1, 1]],
    broad: [6000, [1, 1, 1, 1, 1, 1]],
  });
  expect(order(baseline, 0)).toEqual(["broad", "narrow", "idle"]);
  expect(order(baseline, 1)).toEqual(["broad", "narrow"]);
});

test("of scenarios alike, the quicker goes first, or the one that runs the mutant more often", () => {
  expect(order(baselineOf({ slow: [9000, [1]], quick: [3000, [1]] }), 0)).toEqual(["quick", "slow"]);
  expect(order(baselineOf({ once: [3000, [1]], often: [3000, [50]] }), 0)).toEqual(["often", "once"]);
});

test("the killer of a neighbour goes first", () => {
  const baseline = baselineOf({ quick: [3000, [1, 1]], killer: [4000, [1, 1]] });
  const [quick, killer] = baseline.all;
  baseline.noteTry(mutants[0], quick, false);
  baseline.noteTry(mutants[0], killer, true);
  expect(order(baseline, 1)).toEqual(["killer", "quick"]);
});
