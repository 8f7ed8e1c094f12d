import { Fault } from "../base/errors.ts";
import type { Summary } from "../evidence/schema.ts";
import type { Listed } from "./job.ts";

export interface Selection {
  grep: RegExp | undefined;
  shard: Summary["shard"];
  /** Only the scenarios that declare how they fail without the plugin. */
  controlsOnly: boolean;
}

export interface Task {
  host: string;
  scenario: Listed;
}

export const taskKey = ({ host, scenario }: Task) => `${host}/${scenario.name}`;

/** What to run, in the order of hosts and then of declaration; and what is left out for a host, with the reason. */
export function select(scenarios: Listed[], hosts: string[], { grep, shard, controlsOnly }: Selection) {
  const matching = scenarios.filter(({ name }) => !grep || grep.test(name));
  const wanted = matching.filter(({ withoutPlugin }) => !controlsOnly || typeof withoutPlugin === "object");
  const pairs = hosts.flatMap((host) => wanted.map((scenario): Task => ({ host, scenario })));
  const applies = ({ host, scenario }: Task) => scenario.hosts?.includes(host) ?? true;
  const all = pairs.filter(applies);
  // By name alone, so that every machine deals the same hands whatever its order of files.
  const dealt = new Map(
    all
      .map(taskKey)
      .sort()
      .map((key, index) => [key, index]),
  );
  const planned = all.filter((task) => !shard || (dealt.get(taskKey(task)) ?? 0) % shard.total === shard.index - 1);
  if (!planned.length) {
    const why = [
      [scenarios, "the files declare none"],
      [matching, `none matches --grep ${grep?.source}`],
      [wanted, "none declares withoutPlugin.failsAt. tuiproof control --all prints what to declare"],
      [all, `none is for ${hosts.join(" or ")}`],
    ] as const;
    throw new Fault(
      `No scenario is selected: ${why.find(([left]) => !left.length)?.[1] ?? `there are only ${all.length} for ${shard?.total} shards`}.`,
    );
  }
  const notRun = [
    [scenarios.length - matching.length, "not matched by --grep"],
    [matching.length - wanted.length, "without withoutPlugin.failsAt"],
    [all.length - planned.length, "in other shards"],
  ] as const;
  return {
    planned,
    skipped: pairs.filter((task) => !applies(task)),
    leftOut: notRun.filter(([n]) => n > 0).map(([n, why]) => `${n} ${why}`),
  };
}
