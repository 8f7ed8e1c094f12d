import type { ExploreStep } from "../../../types/config.js";

/** Gives the steps up to the one at which these fail in the same way, or nothing if they do not. */
export type Reproduce = (steps: ExploreStep[]) => Promise<ExploreStep[] | undefined>;

const MOST_TRIES = 150;
const ERASING_KEYS = ["<BS>", "<Del>"];

/** Each try boots a host, so the likeliest come first: the last steps alone are most often enough. */
async function shortestEnd(steps: ExploreStep[], reproduce: Reproduce): Promise<ExploreStep[]> {
  for (let length = 4; length < steps.length; length *= 3) {
    const failing = await reproduce(steps.slice(-length));
    if (failing) return failing;
  }
  return steps;
}

/** Drops ever smaller pieces. It ends when no one step can go, nor two in a row, which may undo each other. */
async function withoutPieces(from: ExploreStep[], reproduce: Reproduce): Promise<ExploreStep[]> {
  let steps = from;
  const dropEach = async (size: number, stride: number) => {
    for (let at = 0; at + size <= steps.length; ) {
      const failing = await reproduce(steps.toSpliced(at, size));
      if (failing) steps = failing;
      else at += stride;
    }
  };
  for (let size = steps.length >> 1; size > 2; size >>= 1) await dropEach(size, size);
  for (let before = Number.POSITIVE_INFINITY; steps.length < before; ) {
    before = steps.length;
    await dropEach(1, 1);
    await dropEach(2, 1);
  }
  return steps;
}

/** The same for the characters of each text. */
async function withShortTexts(from: ExploreStep[], reproduce: Reproduce): Promise<ExploreStep[]> {
  let steps = from;
  for (const [index, step] of from.entries()) {
    if ((step.kind !== "type" && step.kind !== "paste") || index >= steps.length) continue;
    const joined = (pieces: ExploreStep[]) => ({
      ...step,
      text: pieces.map((piece) => ("text" in piece ? piece.text : "")).join(""),
    });
    const shortest = await withoutPieces(
      [...step.text].map((text) => ({ ...step, text })),
      async (pieces) => (pieces.length && (await reproduce(steps.with(index, joined(pieces)))) ? pieces : undefined),
    );
    steps = steps.with(index, joined(shortest));
  }
  return steps;
}

/** Emptying the prompt is one step of many keys, of which one may be enough. */
async function withSingleKeys(from: ExploreStep[], reproduce: Reproduce, allowed: string[]): Promise<ExploreStep[]> {
  let steps = from;
  for (const index of from.keys()) {
    for (const text of ERASING_KEYS.filter((key) => allowed.includes(key))) {
      if (steps[index]?.kind === "empty") steps = (await reproduce(steps.with(index, { kind: "keys", text }))) ?? steps;
    }
  }
  return steps;
}

/** `allowed` are the keys that may stand in for a step. Past `MOST_TRIES` it gives the shortest that it has. */
export async function shrink(
  steps: ExploreStep[],
  reproduce: Reproduce,
  allowed: string[] = [],
): Promise<ExploreStep[]> {
  const tried = new Map<string, ExploreStep[] | undefined>();
  const once: Reproduce = async (candidate) => {
    const key = JSON.stringify(candidate);
    if (!tried.has(key) && tried.size < MOST_TRIES) tried.set(key, await reproduce(candidate));
    return tried.get(key);
  };
  const few = await withoutPieces(await shortestEnd(steps, once), once);
  return await withoutPieces(await withShortTexts(await withSingleKeys(few, once, allowed), once), once);
}
