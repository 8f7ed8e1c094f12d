import { closest, distance } from "fastest-levenshtein";
import { sha256 } from "./files.ts";

/** A name that can be a file's as it is. */
export const NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;
export const NAME_RULE = "must match [A-Za-z0-9][\\w.-]* and have at most 100 characters";

/** The name of a scenario, a group or a checkpoint. */
export const PLAIN_NAME = /^(?=.*\S).{1,1000}$/u;
export const PLAIN_NAME_RULE = "must be one line of text, of at most 1,000 characters";

export const isPlainName = (name: unknown): name is string => typeof name === "string" && PLAIN_NAME.test(name);

/** Its words, and a digest that keeps it apart from other names with the same words. */
export function slugOf(name: string): string {
  const unaccented = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const words = unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const start = words.join("-").slice(0, 60).replace(/-$/, "");
  const digest = sha256(name.normalize("NFC")).slice(0, 8);
  return start ? `${start}-${digest}` : digest;
}

export const fileNameOf = (name: string) => (NAME.test(name) ? name : slugOf(name));

/** The first name that repeats an earlier one, ignoring case. */
export function firstDuplicate(names: string[]): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name.toLowerCase())) return name;
    seen.add(name.toLowerCase());
  }
  return undefined;
}

/** A sentence to append to a message about an unknown name; empty when nothing is close. */
export function didYouMean(name: string, known: string[]): string {
  const best = known.length ? closest(name, known) : undefined;
  return best && distance(name.toLowerCase(), best.toLowerCase()) <= 2 ? ` Did you mean "${best}"?` : "";
}
