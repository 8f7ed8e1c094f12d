import { readFileSync } from "node:fs";
import { join } from "node:path";
import { linesOf } from "../../src/terminal/area.ts";
import { Emulator } from "../../src/terminal/emulator.ts";

export async function emulate(output, viewport = { cols: 110, rows: 34 }, clipboard = undefined) {
  const emulator = new Emulator(viewport, clipboard);
  await emulator.write(Buffer.from(output));
  return emulator;
}

export const screenOf = async (text, viewport) => (await emulate(text.replaceAll("\n", "\r\n"), viewport)).screen;

/** A screen of a real host. A `.txt` is 110 by 34; an `.ansi` keeps its colours, and has its size on its first line. */
export function realScreen(name) {
  const text = readFileSync(join(import.meta.dir, "../fixtures/screens", name), "utf8").replace(/\n$/, "");
  if (name.endsWith(".txt")) return screenOf(text);
  const [size, ...rows] = text.split("\n");
  const [cols, height] = size.split("x").map(Number);
  return screenOf(rows.join("\n"), { cols, rows: height });
}

export function read(part, screen) {
  const area = part(screen);
  return area && linesOf(screen, area);
}

export const SEEDED = { seed: 20261225, numRuns: 150 };
