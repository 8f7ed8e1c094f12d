/** What instrumented code calls. */
export interface Runtime {
  hit(mark: string, slot: number): void;
  isActive(slot: number): boolean;
  /** Around an `await`. One that throws never leaves, and so counts as pending for good. */
  enter(): void;
  leave<T>(value: T): T;
  /** For what a `.then()` gives. */
  follow<T>(value: T): T;
}

/**
 * Its text goes into the plugin, so it can use nothing around it. It keeps a file of 32-bit counts, which `counts.ts`
 * reads. Where it is given no folder for that, it does nothing.
 */
export function startRuntime(): Runtime {
  const [PENDING, SAVED_AT_ONCE] = [0, 100];
  const { process, Bun } = globalThis;
  const folder = process?.env.TUIPROOF_COUNTS;
  const [active, hitLimit = 0] = process?.env.TUIPROOF_MUTANT?.split(":").map(Number) ?? [];
  const fs = folder ? process.getBuiltinModule?.("node:fs") : undefined;
  const file = fs?.openSync(`${folder}/${process.pid}-${Math.random()}`, "w");
  const counts: number[] = [];
  const unsaved = new Set<number>();
  let isRunning = false;

  const save = (slot: number) => file && fs?.writeSync(file, Uint32Array.of(counts[slot] ?? 0), 0, 4, slot * 4);
  const add = (slot: number, amount: number) => {
    counts[slot] = (counts[slot] ?? 0) + amount;
    // A host may be killed at any moment. Only the count of a hot loop waits for the end of its task.
    if (slot === PENDING || counts[slot] <= SAVED_AT_ONCE) save(slot);
    else unsaved.add(slot);
  };
  const endTask = () => {
    isRunning = false;
    unsaved.forEach(save);
    unsaved.clear();
  };
  const enter = () => add(PENDING, 1);
  const leave = <T>(value?: T) => {
    add(PENDING, -1);
    return value as T;
  };

  // A timer that is set in a task of the plugin's may be set for it, by a library or by the host.
  if (active) {
    const { setTimeout } = globalThis;
    const watch = (owner: object | undefined, name: string, delayAt?: number) => {
      const apply = (target: () => unknown, self: unknown, given: number[]) => {
        if (isRunning) enter();
        if (isRunning && delayAt !== undefined) setTimeout(leave, given[delayAt]).unref();
        return Reflect.apply(target, self, given);
      };
      if (owner) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
    };
    watch(globalThis, "setTimeout", 1);
    watch(globalThis, "setInterval");
    watch(Bun, "sleep", 0);
  }

  return {
    hit(_, slot) {
      if (!isRunning) Promise.resolve().then(endTask);
      isRunning = true;
      add(slot, 1);
    },
    isActive(slot) {
      if (slot !== active) return false;
      this.hit("", slot);
      if ((counts[slot] ?? 0) > hitLimit) throw new Error("The mutant has made an endless loop.");
      return true;
    },
    enter,
    leave,
    follow<T>(value: T) {
      if (!active || !(value instanceof Promise)) return value;
      enter();
      return value.finally(leave) as T;
    },
  };
}
