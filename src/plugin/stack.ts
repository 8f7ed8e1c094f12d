// From a stack of the installed copy to the author's own files and lines.
import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { PackedPlugin } from "../../types/host.js";
import { readText } from "../base/files.ts";

const FRAME = /^\s+at (?:(.*?) \()?(?:async )?((?:file:\/\/)?\/.+?)(?:\?[^:]*)?:(\d+)(?::(\d+))?\)?\s*$/;

export interface Frame {
  name: string | undefined;
  file: string;
  line: number;
  column: number;
}

/** Innermost first. Those of the runtime, which name no file, are left out. */
export function framesOf(stack = ""): Frame[] {
  return stack.split("\n").flatMap((text) => {
    const [, name, place, line, column = 1] = FRAME.exec(text) ?? [];
    if (!place) return [];
    const file = place.startsWith("file:") ? fileURLToPath(place) : place;
    return { name, file, line: Number(line), column: Number(column) };
  });
}

/** The folder of the plugin's installed copy, if the file lies in it. */
export function installedFolderOf(file: string, plugin: PackedPlugin, known: string | undefined): string | undefined {
  if (known && file.startsWith(`${known}/`)) return known;
  const ending = `/node_modules/${plugin.manifest.name}`;
  const at = file.lastIndexOf(`${ending}/`);
  return at < 0 ? undefined : file.slice(0, at) + ending;
}

/** A map is often left out of the tarball, so the built file in the source is asked too. */
export function sourceMapOf(files: string[]): { map: SourceMap; root: string } | undefined {
  for (const file of files.filter((path) => existsSync(path))) {
    const url = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(readFileSync(file, "latin1"))?.[1];
    const inline = url?.match(/^data:.*?;base64,(.*)/)?.[1];
    const path = resolve(dirname(file), url && !inline ? decodeURIComponent(url) : `${file}.map`);
    if (!inline && !existsSync(path)) continue;
    const payload = JSON.parse(inline ? Buffer.from(inline, "base64").toString() : readText(path));
    return { map: new SourceMap(payload), root: resolve(dirname(inline ? file : path), payload.sourceRoot ?? "") };
  }
  return undefined;
}

/** A frame of the installed copy, as one of the folder that was packed. Without that folder it stays where it is. */
export function inSource(frame: Frame, plugin: PackedPlugin, installed: string): Frame {
  const moved = (file: string) => {
    const own = plugin.source && join(plugin.source, relative(installed, file));
    return own && existsSync(own) ? own : file;
  };
  const built = { ...frame, file: moved(frame.file) };
  try {
    const found = sourceMapOf([built.file, frame.file]);
    const entry = found?.map.findEntry(frame.line - 1, frame.column - 1);
    if (!found || !entry || !("originalSource" in entry)) return built;
    const file = moved(resolve(found.root, entry.originalSource));
    return existsSync(file)
      ? { ...frame, file, line: entry.originalLine + 1, column: entry.originalColumn + 1 }
      : built;
  } catch {
    return built; // A broken map must not hide the error.
  }
}
