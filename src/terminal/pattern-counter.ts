/** The longest match that is still found when two reads share it. */
const OVERLAP = 256;

/** Counts the matches of a pattern in a stream of text. */
export class PatternCounter {
  count = 0;
  #pattern: RegExp;
  #unmatched = "";

  constructor(pattern: RegExp) {
    this.#pattern = new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
  }

  add(text: string): void {
    const all = this.#unmatched + text;
    let end = 0;
    for (const { 0: found, index } of all.matchAll(this.#pattern)) {
      if (!found) continue;
      this.count++;
      end = index + found.length;
    }
    this.#unmatched = all.slice(end).slice(-OVERLAP);
  }
}
