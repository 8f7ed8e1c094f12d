import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { isInside, readText } from "../base/files.ts";
import type { SourceLine } from "../evidence/schema.ts";

const OURS = dirname(import.meta.dir);
const FRAME = /^\s+at (?:.*? \()?(?:async )?(?:file:\/\/)?(\/.+?):(\d+)(?::\d+)?\)?$/gm;
const texts = new Map<string, string[]>();

/** The innermost line of the author's code in a stack. By default, the caller's. */
export function sourceOf(stack = new Error().stack): SourceLine | undefined {
  for (const [, file = "", line] of stack?.matchAll(FRAME) ?? []) {
    if (!isAbsolute(file) || isInside(OURS, file) || file.includes("/node_modules/") || !existsSync(file)) continue;
    const lines = texts.get(file) ?? readText(file).split("\n");
    texts.set(file, lines);
    return { file, line: Number(line), text: lines[Number(line) - 1]?.trim() ?? "" };
  }
  return undefined;
}
