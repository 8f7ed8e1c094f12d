// What a scenario file gets from `bun:test`, though no `bun test` is running.
import { Fault } from "../base/errors.ts";
import { bunTest } from "./bun-expect.ts";
import { addGroup, addHook, type Mark } from "./declarations.ts";
import { rowsOf } from "./each.ts";
import { expect } from "./expect.ts";
import { callsOf, sourceOf } from "./source.ts";

type Body = (...given: unknown[]) => unknown;

const isBody = (value: unknown): value is Body => typeof value === "function";

/** Its label is no part of a scenario's name. */
function describeWith(mark: Mark, rows: unknown[][] = [[]]): object {
  const describe = (...given: unknown[]) => {
    const body = given.findLast(isBody);
    const group = { name: undefined, options: {}, mark, calls: callsOf() };
    for (const row of rows) addGroup(group, () => body?.(...row));
  };
  const marked = (other: Mark) => describeWith(mark === "skip" ? mark : other, rows);
  const skipIf = (condition: unknown) => marked(condition ? "skip" : mark);
  Object.assign(describe, {
    each: (table: unknown) => describeWith(mark, rowsOf(table)),
    if: (condition: unknown) => skipIf(!condition),
    skipIf,
    todoIf: skipIf,
  });
  const modifiers = { only: "only", skip: "skip", todo: "skip", concurrent: mark, serial: mark } as const;
  for (const [name, other] of Object.entries(modifiers))
    Object.defineProperty(describe, name, { get: () => marked(other) });
  return describe;
}

/** A function that takes a parameter ends by calling it. */
const awaitingDone = (run: Body) => () => {
  if (!run.length) return run();
  return new Promise<void>((resolve, reject) => {
    Promise.try(run, (error: unknown) => (error ? reject(error) : resolve())).catch(reject);
  });
};

/** Each scenario has a process of its own, so "all" and "each" are the same, and neither has an app. */
const hook = (name: string, when: "beforeBoot" | "afterEnd") => (run: unknown) => {
  if (!isBody(run)) throw new Fault(`${name} takes a function.`);
  addHook(when, { name, run: awaitingDone(run), source: sourceOf() });
};

/** Any chain, such as `test.skip.each(rows)(name, body)`, is refused once it gives a name. */
function refusing(name: string): Body {
  const refuse = (title: unknown, ...rest: unknown[]) => {
    if (typeof title !== "string" && !rest.some(isBody)) return refusing(name);
    const source = sourceOf();
    const where = source ? ` at ${source.file}:${source.line}` : "";
    throw new Fault(
      `${name}(${JSON.stringify(title)})${where} would never run: tuiproof runs scenarios alone. Make it a scenario(), or move it to a file that bun test runs.`,
    );
  };
  return new Proxy(refuse, { get: () => refusing(name) });
}

/** Call it before any scenario file is imported. */
export function standInForBunTest(): void {
  const replaced = {
    expect,
    describe: describeWith(undefined),
    xdescribe: describeWith("skip"),
    beforeAll: hook("beforeAll", "beforeBoot"),
    beforeEach: hook("beforeEach", "beforeBoot"),
    afterEach: hook("afterEach", "afterEnd"),
    afterAll: hook("afterAll", "afterEnd"),
    ...Object.fromEntries(["test", "it", "xtest", "xit"].map((name) => [name, refusing(name)])),
  };
  Object.assign(bunTest, replaced);
  // `bun test` makes them globals too.
  Object.assign(globalThis, replaced, { jest: bunTest.jest, vi: bunTest.vi });
}
