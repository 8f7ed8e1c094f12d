/** The longest match that is still found when two reads share it. */
const OVERLAP = 256;

/** Counts the matches of a pattern in a stream of text. */
export class PatternCounter {
  count = 0;
  /** What the group named `serial` last held. */
  serial: number | undefined;
  #pattern: RegExp;
  #unmatched = "";

  constructor(pattern: RegExp) {
    this.#pattern = new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
  }

  add(text: string): void {
    const all = this.#unmatched + text;
    let end = 0;
    for (const { 0: found, index, groups } of all.matchAll(this.#pattern)) {
      if (!found) continue;
      this.count++;
      if (groups?.serial) this.serial = Number(groups.serial);
      end = index + found.length;
    }
    this.#unmatched = all.slice(end).slice(-OVERLAP);
  }
}
