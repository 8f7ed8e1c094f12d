import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { Fault } from "../base/errors.ts";
import { formatBytes, LIMITS } from "../base/limits.ts";

/** A line of the driver's recording. */
export type Entry =
  | { type: "header"; cols: number; rows: number }
  | { type: "resize"; at_ms: number; cols: number; rows: number }
  | { type: "output" | "input"; at_ms: number; bytes: number[] };

const BATCH = 1024 * 1024;

/** Reads a recording as it grows, a bounded batch at a time. */
export class RecordingReader implements Disposable {
  #file: number;
  #offset = 0;
  #partial = "";
  #buffer = Buffer.allocUnsafe(BATCH);

  constructor(path: string) {
    this.#file = openSync(path, "r");
  }

  get size(): number {
    return fstatSync(this.#file).size;
  }

  /** Whether bytes up to `size` are still unread. */
  behind = (size: number) => this.#offset < size;

  checkLimit(): void {
    if (this.size <= LIMITS.recording) return;
    throw new Fault(`The host's output is past the limit of ${formatBytes(LIMITS.recording)} on a recording.`);
  }

  next(): Entry[] {
    const length = readSync(this.#file, this.#buffer, 0, BATCH, this.#offset);
    this.#offset += length;
    const lines = (this.#partial + this.#buffer.toString("latin1", 0, length)).split("\n");
    this.#partial = lines.pop() ?? "";
    try {
      return lines.map((line) => JSON.parse(line));
    } catch {
      throw new Fault("The driver's recording is damaged. Is the disk full?");
    }
  }

  [Symbol.dispose](): void {
    closeSync(this.#file);
  }
}

export function* readRecording(path: string): Generator<Entry> {
  using reader = new RecordingReader(path);
  const size = Math.min(reader.size, LIMITS.recording);
  while (reader.behind(size)) yield* reader.next();
}
