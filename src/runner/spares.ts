// Hosts that have been booted ahead, each for one scenario.
import { remove } from "../base/files.ts";
import type { HostEntry } from "../config/host-entry.ts";
import type { Settings } from "../config/settings.ts";
import { allowsAhead, bootOf } from "../prepare/ahead.ts";
import { buildPlan, type Prepared } from "../prepare/plan.ts";
import type { AheadOrder, Listed } from "./orders.ts";
import { ScenarioWorker } from "./run-worker.ts";
import { keyOf } from "./select.ts";

/** A host gives up on an install after some minutes. */
export const OLDEST_MS = 4 * 60_000;

export interface Spare {
  worker: ScenarioWorker;
  sandbox: string;
  /** Resolves when its host waits for the plugin. */
  held: Promise<void>;
}

interface Kept extends Spare {
  boot: string;
  bornAt: number;
}

export interface Wanted {
  settings: Settings;
  entry: HostEntry;
  scenario: Listed;
  /** Its plugin may be a forecast. */
  prepared: Prepared;
}

/** A plain program, or a host of the author's own, may do anything as it starts. */
export const mayBootAhead = ({ settings, entry, scenario }: Omit<Wanted, "prepared">) =>
  !!entry.pin?.kind.outline && !!scenario.ahead && allowsAhead(settings.shared);

function bootFor({ settings, entry, scenario, prepared }: Wanted): string {
  const nowhere = { sandbox: "", evidence: "" };
  return bootOf(buildPlan(prepared, entry.host, settings.shared, scenario.ahead ?? [], nowhere));
}

const keyFor = ({ entry, scenario }: Wanted) => keyOf({ host: entry.name, scenario });

export class Spares implements AsyncDisposable {
  #kept = new Map<string, Kept>();
  #ending = new Set<Promise<void>>();

  /** Clocks that count no sleep would keep a host from before a laptop was shut. */
  #suits = (spare: Kept, wanted: Wanted) =>
    mayBootAhead(wanted) &&
    spare.boot === bootFor(wanted) &&
    !spare.worker.hasEnded &&
    Date.now() - spare.bornAt < OLDEST_MS;

  #dismiss(key: string): void {
    const spare = this.#kept.get(key);
    if (!spare) return;
    this.#kept.delete(key);
    const ending = spare.worker[Symbol.asyncDispose]().then(() => remove(spare.sandbox));
    // One that fails stays, so that its error is thrown at the end.
    ending.then(
      () => this.#ending.delete(ending),
      () => {},
    );
    this.#ending.add(ending);
  }

  /** Boots one in that sandbox, unless one that suits is there. */
  stock(wanted: Wanted, sandbox: string): Spare {
    const key = keyFor(wanted);
    const kept = this.#kept.get(key);
    if (kept && this.#suits(kept, wanted)) return kept;
    this.#dismiss(key);
    const { settings, scenario, prepared } = wanted;
    const order: AheadOrder = { type: "ahead", prepared, shared: settings.shared, own: scenario.ahead ?? [], sandbox };
    const worker = new ScenarioWorker();
    const spare = { worker, sandbox, held: worker.bootAhead(order), boot: bootFor(wanted), bornAt: Date.now() };
    this.#kept.set(key, spare);
    return spare;
  }

  has = (key: string) => this.#kept.has(key);

  /** The caller then owns it. One that does not suit has gone, with its sandbox, when this ends. */
  async take(wanted: Wanted): Promise<Spare | undefined> {
    const key = keyFor(wanted);
    const spare = this.#kept.get(key);
    if (spare && this.#suits(spare, wanted)) {
      this.#kept.delete(key);
      return spare;
    }
    this.#dismiss(key);
    await Promise.all(this.#ending);
    return undefined;
  }

  async keepOnly(keys: string[]): Promise<void> {
    for (const key of [...this.#kept.keys()].filter((kept) => !keys.includes(kept))) this.#dismiss(key);
    await Promise.allSettled(this.#ending);
    await Promise.all(this.#ending);
  }

  [Symbol.asyncDispose] = () => this.keepOnly([]);
}
