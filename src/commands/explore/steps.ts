// The steps of a seed. They depend on nothing that the host does, so the same seed always gives the same.
import type { ExploreStep } from "../../../types/config.js";
import { sha256 } from "../../base/files.ts";
import type { Alphabet } from "./alphabet.ts";

const ROUND = { least: 20, most: 50 };
const SIZES = { cols: [50, 160], rows: [16, 50] } as const;
/** The longest run of keys that is sought in every order. */
const DEPTH = 4;

class Dice {
  #seed: number;
  #thrown = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  between = (least: number, most: number) =>
    least + (Number.parseInt(sha256(`${this.#seed} ${this.#thrown++}`).slice(0, 8), 16) % (most - least + 1));

  pick = <T>(all: readonly T[]) => all[this.between(0, all.length - 1)] as T;
}

/** Chance alone would take far too long to put four keys in one order. So each key is one that makes a new run, if any does. */
class Runs {
  #dice: Dice;
  #seen = new Map<string, number>();
  #latest: string[] = [];

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  /** Those that the key would end, from two keys long. */
  #endedBy = (key: string) => this.#latest.map((_, back) => [...this.#latest.slice(-1 - back), key].join("\n"));

  next(keys: string[]): ExploreStep {
    // A short run that is new goes first. Then the long one that was seen least, which in time leads through them all.
    const costOf = (key: string) => {
      const [two = 0, three = 0, four = 0] = this.#endedBy(key).map((run) => this.#seen.get(run) ?? 0);
      return Math.sign(two) * 1e6 + Math.sign(three) * 1e3 + four;
    };
    const costs = keys.map(costOf);
    const text = this.#dice.pick(keys.filter((_, index) => costs[index] === Math.min(...costs)));
    for (const run of this.#endedBy(text)) this.#seen.set(run, (this.#seen.get(run) ?? 0) + 1);
    this.#latest = [...this.#latest, text].slice(1 - DEPTH);
    return { kind: "keys", text };
  }

  interrupt(step: ExploreStep): ExploreStep {
    this.#latest = [];
    return step;
  }
}

function otherInput(dice: Dice, { host, turns }: Alphabet): ExploreStep {
  const characters = [...(host?.characters ?? "")];
  const text = (most: number) => Array.from({ length: dice.between(1, most) }, () => dice.pick(characters)).join("");
  const chance = dice.between(1, 100);
  if (chance <= 2 && turns) return { kind: "turn" };
  if (chance <= 12) return { kind: "resize", cols: dice.between(...SIZES.cols), rows: dice.between(...SIZES.rows) };
  return chance <= 30 ? { kind: "paste", text: text(dice.pick([4, 12, 60])) } : { kind: "type", text: text(6) };
}

/** Rounds, each from an empty prompt. They take turns at the plugin's own keys, at all keys, and at every kind of input. */
function* rounds(seed: number, alphabet: Alphabet): Generator<ExploreStep> {
  const { own, host, empties } = alphabet;
  const dice = new Dice(seed);
  const runs = new Runs(dice);
  const all = [...new Set([...own, ...(host?.keys ?? [])])];
  const kinds = own.length > 1 ? ["own", "mixed", "own", "keys", "own"] : ["mixed", "keys"];
  for (let round = 0; ; round++) {
    const kind = host ? kinds[round % kinds.length] : "own";
    // Most keys do nothing to an empty prompt.
    if (host && dice.between(0, 1)) yield runs.interrupt(otherInput(dice, alphabet));
    for (let left = dice.between(ROUND.least, ROUND.most); left > 0; left--) {
      if (kind === "mixed" && dice.between(0, 1)) yield runs.interrupt(otherInput(dice, alphabet));
      else yield runs.next(kind === "own" ? own : all);
    }
    if (empties) yield runs.interrupt({ kind: "empty" });
  }
}

export const stepsOf = (seed: number, total: number, alphabet: Alphabet) => [...rounds(seed, alphabet).take(total)];
