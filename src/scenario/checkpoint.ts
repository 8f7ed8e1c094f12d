import { join } from "node:path";
import type { CheckpointOptions } from "../../types/expect.js";
import type { Screen } from "../../types/screen.js";
import { Failure, Fault } from "../base/errors.ts";
import { writeAtomic } from "../base/files.ts";
import { NAME, NAME_RULE } from "../base/names.ts";
import { clip } from "../base/text.ts";
import { msSince } from "../base/time.ts";
import { checkpointFile, screenText } from "../evidence/files.ts";
import type { CheckpointRecord, SourceLine } from "../evidence/schema.ts";
import { type Reading, type Settled, WINDOW_MS } from "../terminal/settle.ts";
import type { Execution } from "./execution.ts";
import { obstacle, settleOn } from "./observe.ts";

export interface Observation extends Reading {
  received: unknown;
  /** What expected and received alone do not say. */
  note?: string;
}

export interface Check {
  matcher: string;
  expected: unknown;
  read(screen: Screen): Observation | Promise<Observation>;
  /** Whether `read` depends on the screen alone, and so can be applied to an earlier one. */
  pure: boolean;
  /** A fence cannot see a plugin's timers, so what would hold if nothing happened at all needs the window too. */
  needsWindow: boolean;
  options: CheckpointOptions;
  passed?(observation: Observation): void;
}

export interface Subject {
  execution: Execution;
  target: string;
  name: string | undefined;
  source: SourceLine | undefined;
}

/** JSON, with text for what JSON would lose. */
export function recordable(value: unknown): unknown {
  const plain = (item: unknown) =>
    item === null || typeof item !== "object"
      ? /^(string|number|boolean|object|undefined)$/.test(typeof item)
      : Array.isArray(item) || item.constructor === Object;
  try {
    return JSON.parse(JSON.stringify(value, (_, item) => (plain(item) ? item : Bun.inspect(item))) ?? "null");
  } catch {
    return Bun.inspect(value); // It is circular.
  }
}

function checkOptions(options: CheckpointOptions): void {
  for (const key of ["holdMs", "timeoutMs"] as const) {
    const ms = options[key];
    if (ms !== undefined && !(Number.isFinite(ms) && ms >= 0))
      throw new Fault(`${key} must be a number of milliseconds, not ${ms}.`);
  }
}

function mismatch(record: CheckpointRecord, why: string, note: string | undefined): Failure {
  const values = [record.expected, record.received].map((value) => clip(JSON.stringify(value), 2000));
  const head = [`Checkpoint "${record.name}" ${why}: ${record.target} ${record.matcher}.`, note]
    .filter(Boolean)
    .join(" ");
  return new Failure("checkpoint", `${head}\nExpected: ${values[0]}\nReceived: ${values[1]}`);
}

/** One named assertion: settles, saves what it saw, and throws unless it passed. */
export function checkpoint(
  { execution, target, name: given, source }: Subject,
  build: (name: string) => Check,
): Promise<void> {
  const name = given ?? `checkpoint-${execution.checkpointsBegun + 1}`;
  execution.checkpointsBegun++;
  const work = async () => {
    if (typeof name !== "string" || !NAME.test(name))
      throw new Fault(`The checkpoint name ${JSON.stringify(name)} ${NAME_RULE}.`);
    const check = build(name);
    checkOptions(check.options);
    await execution.beginCheckpoint();
    const { journal, evidence } = execution.setup;
    const started = performance.now();
    const earlier = check.pure ? await Promise.all(execution.screensBefore.map(check.read)) : [];
    const alreadyTrue = earlier.some(({ pass }) => pass);
    const read = () => check.read(execution.screen);
    // A value cannot be read as it was before the inputs, so one that is true at once may have been true all along.
    const maybeAlreadyTrue = check.pure ? alreadyTrue : (await read()).pass;
    let index: number | undefined;

    const save = (settled: Settled<Observation>, why: string) => {
      const blocked = obstacle(settled);
      if (blocked && !(blocked instanceof Failure)) throw blocked;
      index ??= journal.record.checkpoints.length;
      const record: CheckpointRecord = {
        name,
        status: settled.outcome === "passed" ? "passed" : "failed",
        target,
        matcher: check.matcher,
        expected: recordable(check.expected),
        received: recordable(settled.reading.received),
        alreadyTrue,
        source,
        file: checkpointFile(index, name),
        durationMs: msSince(started),
        atMs: execution.session.clockMs,
      };
      journal.add({ checkpoint: record, index });
      execution.note("checkpoint", name, index);
      try {
        writeAtomic(join(evidence, record.file), screenText(execution.screen));
      } catch (error) {
        execution.stop.abort(error);
        throw error;
      }
      if (record.status === "passed") return;
      const error = blocked ?? mismatch(record, why, settled.reading.note);
      execution.failure ??= { error, source };
      throw error;
    };

    const timeoutMs = check.options.timeoutMs ?? execution.timeouts.stepMs;
    const holdMs = Math.max(check.options.holdMs ?? 0, check.needsWindow || maybeAlreadyTrue ? WINDOW_MS : 0);
    const settled = await settleOn(execution, read, timeoutMs, holdMs);
    save(
      settled,
      settled.outcome === "unsettled"
        ? `matched but did not stay so within ${timeoutMs} ms`
        : `failed for ${timeoutMs} ms`,
    );
    check.passed?.(settled.reading);
    execution.recheck = async () => {
      const held = await holds(execution, read);
      if (held.outcome !== "passed") save(held, `passed, but did not hold for ${WINDOW_MS} ms after the body returned`);
    };
  };
  return execution.step(`The checkpoint "${name}"`, work, source);
}

/** With no time to wait for a match, the first reading that fails ends the wait. */
const holds = (execution: Execution, read: () => Observation | Promise<Observation>) =>
  settleOn(execution, read, 0, WINDOW_MS);
