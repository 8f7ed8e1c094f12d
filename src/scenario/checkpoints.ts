import { join } from "node:path";
import type { CheckpointOptions } from "../../types/expect.js";
import { Failure, Fault } from "../base/errors.ts";
import { writeAtomic } from "../base/files.ts";
import { isPlainName, PLAIN_NAME_RULE } from "../base/names.ts";
import { clip } from "../base/text.ts";
import { msSince } from "../base/time.ts";
import { checkpointFile, screenText } from "../evidence/files.ts";
import type { CheckpointRecord } from "../evidence/schema.ts";
import type { Session } from "../session/session.ts";
import { type Settled, WINDOW_MS } from "../terminal/settle.ts";
import { type Check, type Observation, recordable, type Subject } from "./check.ts";
import type { Inputs } from "./inputs.ts";
import { obstacle } from "./observe.ts";
import type { Steps } from "./steps.ts";

interface Checkpoint extends Subject {
  name: string;
  check: Check;
  alreadyTrue: boolean;
  startedAt: number;
  /** Its place in the receipt, once it has one. */
  index?: number;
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

/** The named assertions of one session. Each settles, saves what it saw, and throws unless it passed. */
export class Checkpoints {
  #session: Session;
  #steps: Steps;
  #inputs: Inputs;
  #begun = 0;
  #saved: CheckpointRecord[] = [];
  /** The latest that passed, and how many inputs had come before it. */
  #last: { checkpoint: Checkpoint; inputs: number; exitAwaited: boolean } | undefined;

  constructor(session: Session, steps: Steps, inputs: Inputs) {
    this.#session = session;
    this.#steps = steps;
    this.#inputs = inputs;
  }

  get saved(): readonly CheckpointRecord[] {
    return this.#saved;
  }

  /** Catching a checkpoint's error does not undo this. */
  get anyFailed(): boolean {
    return this.#saved.some(({ status }) => status === "failed");
  }

  add(subject: Subject, build: (name: string) => Check): Promise<void> {
    this.#begun++;
    const name = subject.name ?? `checkpoint-${this.#begun}`;
    return this.#steps.track(
      `The checkpoint "${name}"`,
      () => this.#check({ ...subject, name }, build),
      subject.source,
    );
  }

  async #check(subject: Subject & { name: string }, build: (name: string) => Check): Promise<void> {
    const session = this.#session;
    const { name } = subject;
    if (!isPlainName(name)) throw new Fault(`The checkpoint name ${JSON.stringify(name)} ${PLAIN_NAME_RULE}.`);
    const check = build(name);
    checkOptions(check.options);
    const screensBefore = await this.#inputs.beforeCheckpoint();
    const startedAt = performance.now();
    const earlier = check.pure ? await Promise.all(screensBefore.map(check.read)) : [];
    const alreadyTrue = earlier.some(({ pass }) => pass);
    const read = () => check.read(session.screen);
    // A value cannot be read as it was before the inputs, so one that is true at once may have been true all along.
    const maybeAlreadyTrue = check.pure ? alreadyTrue : (await read()).pass;
    const checkpoint: Checkpoint = { ...subject, check, alreadyTrue, startedAt };

    const timeoutMs = check.options.timeoutMs ?? session.timeouts.stepMs;
    const holdMs = Math.max(check.options.holdMs ?? 0, check.needsWindow || maybeAlreadyTrue ? WINDOW_MS : 0);
    const settled = await session.settle(read, timeoutMs, holdMs);
    const why = settled.outcome === "unsettled" ? "matched but did not stay so within" : "failed for";
    this.#save(checkpoint, settled, `${why} ${timeoutMs} ms`);
    check.passed?.(settled.reading);
    this.#last = { checkpoint, inputs: this.#inputs.count, exitAwaited: session.current.exitAwaited };
  }

  #save(checkpoint: Checkpoint, settled: Settled<Observation>, why: string): void {
    const session = this.#session;
    const { name, target, source, check, alreadyTrue } = checkpoint;
    const blocked = obstacle(settled);
    if (blocked && !(blocked instanceof Failure)) throw blocked;
    checkpoint.index ??= this.#saved.length;
    const { index } = checkpoint;
    const passed = settled.outcome === "passed";
    const record: CheckpointRecord = {
      name,
      status: passed ? "passed" : "failed",
      target,
      matcher: check.matcher,
      expected: recordable(check.expected),
      received: recordable(settled.reading.received),
      alreadyTrue,
      source,
      file: checkpointFile(index, name),
      durationMs: msSince(checkpoint.startedAt),
      atMs: session.clockMs,
    };
    const error = passed ? undefined : (blocked ?? mismatch(record, why, settled.reading.note));
    const problem = error ? session.log.claim(error, source) : undefined;
    this.#saved[index] = record;
    session.log.add({ type: "checkpoint", index, checkpoint: record, problem });
    session.note("checkpoint", name, index);
    try {
      writeAtomic(join(session.plan.folders.evidence, record.file), screenText(session.screen));
    } catch (fault) {
      session.stop.abort(fault);
      throw fault;
    }
    if (error) throw error;
  }

  /** Whether a checkpoint has passed since the latest input, or the exit that was awaited. */
  get coverLastInput(): boolean {
    return this.#last?.inputs === this.#inputs.count && this.#last.exitAwaited === this.#session.current.exitAwaited;
  }

  /** The last checkpoint must hold for a window more, unless input followed it. */
  async checkAgain(): Promise<void> {
    if (!this.#last || !this.coverLastInput) return;
    const session = this.#session;
    const { checkpoint } = this.#last;
    // With no time to wait for a match, the first reading that fails ends the wait.
    const held = await session.settle(() => checkpoint.check.read(session.screen), 0, WINDOW_MS);
    if (held.outcome === "passed") return;
    this.#save(checkpoint, held, `passed, but did not hold for ${WINDOW_MS} ms after the body returned`);
  }
}
