// The order of a grid's rows, and which of them a filter leaves.
import type { PageResult, PageSection } from "./data.ts";

export const SORTS = { "": "Failures first", name: "By name", time: "Slowest first" };

export interface Row {
  /** The names of its groups, joined. */
  group: string;
  name: string;
  results: (PageResult | undefined)[];
}

export interface Arranged {
  section: PageSection;
  groups: [group: string, rows: Row[]][];
}

const JOINT = " > ";
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** What has no result says less than what has. */
export function rankOf(result: PageResult | undefined): number {
  if (!result) return 5;
  if (result.tone === "neutral" && /^(not-run|skipped)$/.test(result.record.status)) return 4;
  return { doubtful: 0, bad: 1, good: 2, neutral: 3 }[result.tone];
}

function matches({ results }: Row, words: string[]): boolean {
  return results.some((result) => {
    if (!result) return false;
    const { record, word, run, host } = result;
    const text = [record.name, record.status, word, run, host].join(" ").toLowerCase();
    return words.every((wanted) => text.includes(wanted));
  });
}

export function arrange(sections: PageSection[], all: PageResult[], filter: string, sort: string): Arranged[] {
  const words = filter.toLowerCase().split(/\s+/);
  const weightOf = (result: PageResult | undefined) =>
    ({ name: 0, time: -(result?.record.durationMs ?? 0) })[sort] ?? rankOf(result);
  const weight = (rows: Row[]) => Math.min(...rows.flatMap(({ results }) => results.map(weightOf)));
  const arranged = sections.map((section): Arranged => {
    const rows = section.rows
      .map(({ name, results }): Row => {
        const path = name.split(JOINT);
        return { name: path.pop() ?? "", group: path.join(JOINT), results: results.map((index) => all[index ?? -1]) };
      })
      .filter((row) => matches(row, words))
      .sort((a, b) => weight([a]) - weight([b]) || byName(a.name, b.name));
    const groups = [...Map.groupBy(rows, ({ group }) => group)];
    return { section, groups: groups.sort(([a, ofA], [b, ofB]) => weight(ofA) - weight(ofB) || byName(a, b)) };
  });
  const hasFault = ({ groups }: Arranged) => !sort && weight(groups.flatMap(([, rows]) => rows)) < 2;
  return arranged.filter(({ groups }) => groups.length).sort((a, b) => Number(hasFault(b)) - Number(hasFault(a)));
}
