import { LIMITS } from "../base/limits.ts";
import { readRecording } from "./recording.ts";

/** The gap that a replay shows between a host's end and its restart. */
export const RESTART_GAP_MS = 100;

/** The recording of one start of the host. */
export interface Recording {
  path: string;
  /** Where it begins on the scenario's clock. */
  offsetMs: number;
}

/** Joins a scenario's recordings into an asciicast (v2), cut at the limit on a replay. It lasts until `endMs` at least. */
export function toCast(recordings: Recording[], endMs = 0): string {
  const lines: string[] = [];
  let size = 0;
  let clockMs = 0;
  const add = (atMs: number, code: string, data: string) => {
    clockMs = Math.max(clockMs, atMs);
    size += data.length;
    lines.push(JSON.stringify([clockMs / 1000, code, data]));
  };
  for (const { path, offsetMs } of recordings) {
    const decoder = new TextDecoder();
    for (const entry of readRecording(path)) {
      if (size > LIMITS.replay) {
        add(clockMs, "m", "cut at the limit on a replay");
        return `${lines.join("\n")}\n`;
      }
      if (entry.type === "output") {
        add(offsetMs + entry.at_ms, "o", decoder.decode(Uint8Array.from(entry.bytes), { stream: true }));
      } else if (entry.type === "resize") add(offsetMs + entry.at_ms, "r", `${entry.cols}x${entry.rows}`);
      else if (entry.type !== "header") continue;
      else if (lines.length) {
        add(offsetMs, "o", "\x1bc");
        add(offsetMs, "r", `${entry.cols}x${entry.rows}`);
      } else lines.push(JSON.stringify({ version: 2, width: entry.cols, height: entry.rows }));
    }
  }
  if (lines.length && endMs > clockMs) add(endMs, "o", "");
  return `${lines.join("\n")}\n`;
}

/** The moment at which an asciicast was cut, if it was. */
export function cutOf(cast: string): number | undefined {
  const [, seconds] = /\[([\d.]+),"m","cut[^"]*"\]\s*$/.exec(cast.slice(-100)) ?? [];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}
