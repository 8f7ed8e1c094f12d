// Whether the shards that are merged make up whole runs.
import { everyRun, type StoredRun } from "../evidence/read.ts";
import { keyOf } from "../runner/select.ts";

const MOST_NAMED = 1000;

/** The first that any of its receipts has. A host with nothing to run in a shard has none. */
const pluginOf = (run: StoredRun) =>
  everyRun(run)
    .flatMap(({ receipts }) => receipts)
    .find(({ plugin }) => plugin)?.plugin;

/** What the shards of one run have in common, by the words for a difference. */
function traitsOf(run: StoredRun): Record<string, string> {
  const receipts = everyRun(run).flatMap((one) => one.receipts);
  return {
    "other scenarios": run.summary.suite ?? "",
    "another tarball": JSON.stringify(Object.entries(pluginOf(run)?.files ?? {}).sort()),
    "other hosts": [...new Set(receipts.map(({ host }) => `${host.name}@${host.pin}`))].join(),
    "another platform": receipts[0]?.platform ?? "",
    "another number of shards": `${run.summary.shard?.total}`,
  };
}

/** A summary of version 1 has no digest of its suite, but what was planned shows whether it was one deal. */
function isOneDeal(family: StoredRun[]): boolean {
  const keysOf = ({ summary }: StoredRun) =>
    summary.planned.map(({ host, scenario }) => keyOf({ host, scenario: { name: scenario } })).sort();
  const all = [...new Set(family.flatMap(keysOf))].sort();
  return family.every((run) => {
    const { index = 1, total = 1 } = run.summary.shard ?? {};
    return Bun.deepEquals(
      keysOf(run),
      all.filter((_, place) => place % total === index - 1),
    );
  });
}

function gapsOf(family: StoredRun[], sharded: StoredRun[]): string[] {
  const [first] = family as [StoredRun];
  const total = first.summary.shard?.total ?? 0;
  const hosts = [...new Set(first.summary.planned.map(({ host }) => host).concat(first.summary.hosts))].join(", ");
  const indexes = Array.from({ length: Math.min(total, MOST_NAMED) }, (_, index) => index + 1);
  const absent = indexes.filter((index) => !family.some(({ summary }) => summary.shard?.index === index));
  if (!absent.length) return isOneDeal(family) ? [] : [`The shards of ${hosts} are not those of one suite.`];
  const own = traitsOf(first);
  return absent.map((index) => {
    const other = sharded.find(({ summary }) => summary.shard?.index === index);
    const differences = Object.entries(other ? traitsOf(other) : {}).filter(([words, value]) => own[words] !== value);
    const why = other
      ? ` ${other.folder} is no part of it: it has ${differences.map(([words]) => words).join(" and ")}.`
      : "";
    return `Shard ${index}/${total} of ${hosts} is missing.${why}`;
  });
}

export function missingShards(runs: StoredRun[]): string[] {
  const sharded = runs.filter(({ summary }) => summary.shard);
  const families = Map.groupBy(sharded, (run) => JSON.stringify(traitsOf(run)));
  return [...families.values()].flatMap((family) => gapsOf(family, sharded));
}
