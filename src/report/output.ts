import { appendFileSync } from "node:fs";
import { styleText } from "node:util";
import { forConsole } from "./safe.ts";

export type Tone = "plain" | "green" | "red" | "yellow" | "dim" | "bold";

export interface Line {
  text: string;
  tone?: Tone;
  /** From a log that is never exported, so it stays out of `run.log` too. */
  private?: boolean;
}

const ON_TERMINAL = !!process.stdout.isTTY && !process.env.CI && process.env.TERM !== "dumb";

const TONES: Record<string, Tone> = { passed: "green", failed: "red", error: "red" };

export const toneOf = (status: string) => TONES[status] ?? "yellow";

export const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

/** The console, with live progress on a terminal, and a copy in each open `run.log`. */
export class Output {
  readonly logs: string[] = [];
  /** Whether progress is drawn. */
  readonly live: boolean;
  #colour = !process.env.NO_COLOR && (ON_TERMINAL || /^[1-3]$/.test(process.env.FORCE_COLOR ?? ""));
  #progress: string[] = [];
  /** What was printed while the terminal was lent. */
  #withheld: string[] | undefined;

  #stream: NodeJS.WriteStream;

  constructor({ live = ON_TERMINAL, stream = process.stdout as NodeJS.WriteStream } = {}) {
    this.#stream = stream;
    this.live = live;
  }

  print(...lines: (Line | string)[]): void {
    const safe = lines
      .map((line) => (typeof line === "string" ? { text: line } : line))
      .map((line): Line => ({ ...line, text: forConsole(line.text) }));
    this.#draw(safe.map((line) => `${this.#paint(line)}\n`).join(""), this.#progress);
    const logged = safe.map((line) => (line.private ? "" : `${line.text}\n`)).join("");
    for (const log of this.logs) {
      try {
        appendFileSync(log, logged);
      } catch {} // The receipts share its disk, and their writes report the fault.
    }
  }

  #paint = ({ text, tone = "plain" }: Line) =>
    this.#colour && tone !== "plain" ? styleText(tone, text, { validateStream: false }) : text;

  /** Puts the text in the place of the progress that is drawn, and new progress below it. */
  #draw(text: string, progress: string[]): void {
    if (this.#withheld) return void this.#withheld.push(text);
    const above = this.#progress.length - 1;
    const erase = above < 0 ? "" : `\r${above ? `\x1b[${above}A` : ""}\x1b[J`;
    // With wrapping off, each line of progress takes one row, whatever its width.
    const below = progress.length ? `\x1b[?7l${progress.join("\n")}\x1b[?7h` : "";
    this.#progress = progress;
    this.#stream.write(erase + text + below);
  }

  /** Lines below all that is printed, in the place of the earlier ones. */
  progress(...lines: Line[]): void {
    if (!this.live) return;
    const fitting = lines.slice(0, Math.max(1, (process.stdout.rows || 24) - 2));
    const width = (process.stdout.columns || 80) - 1;
    const painted = fitting.map((line) => this.#paint({ ...line, text: forConsole(line.text).slice(0, width) }));
    if (!Bun.deepEquals(painted, this.#progress)) this.#draw("", painted);
  }

  /** Nothing reaches the console until the result is disposed of. */
  withhold(): Disposable {
    this.progress();
    this.#withheld = [];
    return {
      [Symbol.dispose]: () => {
        const text = this.#withheld?.join("") ?? "";
        this.#withheld = undefined;
        this.#draw(text, []);
      },
    };
  }
}

/** Aligns rows into columns. A column that is empty throughout is left out. */
export function table(head: string[], rows: string[][]): string[] {
  const used = head.map((_, col) => col).filter((col) => rows.some((row) => row[col]));
  const width = (col: number) => Math.max(...[head, ...rows].map((row) => Bun.stringWidth(row[col] ?? "")));
  const pad = (text: string, col: number) => text + " ".repeat(width(col) - Bun.stringWidth(text));
  return [head, ...rows].map((row) =>
    used
      .map((col) => pad(row[col] ?? "", col))
      .join("  ")
      .trimEnd(),
  );
}
