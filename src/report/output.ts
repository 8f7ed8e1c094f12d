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

/** The console, with a line of live progress on a terminal, and a copy in each open `run.log`. */
export class Output {
  readonly logs: string[] = [];
  /** Whether progress is drawn. */
  readonly live: boolean;
  #colour = !process.env.NO_COLOR && (ON_TERMINAL || /^[1-3]$/.test(process.env.FORCE_COLOR ?? ""));
  #progress = "";

  constructor({ live = ON_TERMINAL } = {}) {
    this.live = live;
  }

  print(...lines: (Line | string)[]): void {
    const safe = lines
      .map((line) => (typeof line === "string" ? { text: line } : line))
      .map((line): Line => ({ ...line, text: forConsole(line.text) }));
    const painted = safe.map(({ text, tone = "plain" }) =>
      this.#colour && tone !== "plain" ? styleText(tone, text, { validateStream: false }) : text,
    );
    process.stdout.write(
      `${this.#progress && "\r\x1b[K"}${painted.map((text) => `${text}\n`).join("")}${this.#progress}`,
    );
    const logged = safe.map((line) => (line.private ? "" : `${line.text}\n`)).join("");
    for (const log of this.logs) {
      try {
        appendFileSync(log, logged);
      } catch {} // The receipts share its disk, and their writes report the fault.
    }
  }

  progress(text: string): void {
    if (!this.live) return;
    this.#progress = forConsole(text).slice(0, (process.stdout.columns || 80) - 1);
    process.stdout.write(`\r\x1b[K${this.#progress}`);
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
