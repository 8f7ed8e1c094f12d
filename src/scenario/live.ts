// `expect.poll` is given a function and no app, so it must find the app that the function is about.
import type { Context } from "./context.ts";

const running: Context[] = [];
/** The app of the scenario that this process runs, if it runs one. */
let scenarioOwn: Context | undefined;
let lastUsed: Context | undefined;

export function goLive(context: Context, { ownedByScenario = false } = {}): Disposable {
  running.push(context);
  lastUsed = context;
  if (ownedByScenario) scenarioOwn = context;
  return {
    [Symbol.dispose]() {
      running.splice(running.indexOf(context), 1);
      if (scenarioOwn === context) scenarioOwn = undefined;
    },
  };
}

export const scenarioContext = () => scenarioOwn;

/** Whatever reads or drives an app gets its context through this. */
export function use(context: Context): Context {
  lastUsed = context;
  return context;
}

function usedBy(read: () => unknown): Context | undefined {
  const before = lastUsed;
  lastUsed = undefined;
  Promise.try(read).catch(() => {});
  const used = lastUsed;
  lastUsed ??= before;
  return used;
}

/** The app that the function reads; else the scenario's own; else the one that was last used. */
export function ownerOf(read: () => unknown): Context | undefined {
  if (running.length < 2) return running[0];
  const candidates = [usedBy(read), scenarioOwn, lastUsed, running.at(-1)];
  return candidates.find((context) => context && running.includes(context));
}
