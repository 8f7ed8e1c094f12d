import { closest, distance } from "fastest-levenshtein";

/** Names become file names. */
export const NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;
export const NAME_RULE = "must match [A-Za-z0-9][\\w.-]* and have at most 100 characters";

/** The first name that repeats an earlier one, ignoring case. */
export function firstDuplicate(names: string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name.toLowerCase()).size);
}

/** A sentence to append to a message about an unknown name; empty when nothing is close. */
export function didYouMean(name: string, known: string[]): string {
  const best = known.length ? closest(name, known) : undefined;
  return best && distance(name.toLowerCase(), best.toLowerCase()) <= 2 ? ` Did you mean "${best}"?` : "";
}
