// The errors that Neovim has shown, from what `probes/errors.lua` notes. One that was caught or silenced is none.
import type { PackedPlugin, PluginError } from "../../../types/host.js";
import type { Screen } from "../../../types/screen.js";
import { LineReader } from "../../base/line-reader.ts";
import { missingModule } from "./runtime.ts";
import { awaitsEnter, promptedText } from "./screen.ts";

interface Frame {
  file: string;
  line: number;
  name?: string;
}

/** A Lua error that may yet be caught, or a call of `vim.notify` with the level of an error. */
type Thrown = { how: "thrown" | "notified"; message: string; frames: Frame[] };
export type Note = Thrown | { how: "history"; messages: string; last: string };

const HEADING = /^Error (?:detected while processing|in) (.*):$/;
/** Most errors with no heading answer what was typed, as E486 does a search. These are faults of code. */
const OF_CODE = /^E(117|121|5107|5108|5112|5113):/;

/** A screen wraps a message anywhere. */
const bare = (text: string) => text.replace(/\s+/g, "");
const gistOf = ({ message }: Thrown) => bare(message.split("\n")[0] ?? "");

/** Those of Vim script, and Lua's that came with no stack. */
function numberedErrors(text: string): { message: string; frames: Frame[]; place?: string }[] {
  let [place, line]: (string | undefined)[] = [];
  return text.split("\n").flatMap((row) => {
    const [heading, number] = [HEADING.exec(row)?.[1], /^line +(\d+):$/.exec(row)?.[1]];
    if (heading) [place, line] = [heading, undefined];
    else if (number) line = number;
    else if (/^E\d+: /.test(row) && (place || OF_CODE.test(row))) {
      const file = /(\/(?:(?!\.\.).)*\.(?:vim|lua))$/.exec(place ?? "")?.[1];
      const own = line ?? /\.lua:(\d+):/.exec(row)?.[1];
      const found = { message: row, frames: file && own ? [{ file, line: Number(own) }] : [], place };
      place = undefined;
      return found;
    }
    return [];
  });
}

export class ShownErrors {
  #reader: LineReader;
  #plugins: PackedPlugin[];
  #folders: string[];
  #thrown: Thrown[] = [];
  #shown = new Map<string, PluginError>();

  constructor(file: string, plugins: PackedPlugin[], folders: string[]) {
    this.#reader = new LineReader(file);
    this.#plugins = plugins;
    this.#folders = folders;
  }

  /** With each of a plugin's files named as in its source. Lua cuts the start off a long path. */
  #shortened(text: string): string {
    const paths = this.#folders.flatMap((folder, index) =>
      Object.keys(this.#plugins[index]?.files ?? {}).map((path) => ({ path, whole: `${folder}/${path}` })),
    );
    return text.replace(/(?:\.{3}|(?=\/))(\S+?\.(?:lua|vim))\b/g, (found, end: string) => {
      return paths.find(({ whole }) => whole.endsWith(end))?.path ?? found;
    });
  }

  #add(message: string, frames: Frame[], more: Partial<PluginError> = {}): void {
    if (this.#shown.has(message)) return;
    const ownerOf = (text = "") => this.#folders.findIndex((folder) => text.includes(`${folder}/`));
    const plugin = [...frames.map(({ file }) => file), more.where].map(ownerOf).find((index) => index >= 0);
    const culprit = this.#plugins.at(plugin ?? -1);
    const missing = culprit && missingModule(culprit, message);
    const rows = frames.map(({ file, line, name }) => `  ${file}:${line}${name ? `: in ${name}` : ""}`);
    this.#shown.set(message, {
      ...more,
      // What follows is every place where the module was looked for.
      message: this.#shortened(message.replace(/(module '[^']+' not found):[\s\S]*/, "$1")),
      stack: frames.map(({ file, line }) => `  at ${file}:${line}`).join("\n"),
      trace: rows.length ? this.#shortened(["stack traceback:", ...rows].join("\n")) : undefined,
      where: missing?.cause ?? (more.where && this.#shortened(more.where)),
      plugin,
    });
  }

  /** `last` is `v:errmsg`, which `:silent!` sets too. */
  #read(text: string, last = ""): void {
    const shown = this.#thrown.filter((note) => gistOf(note) && bare(text).includes(gistOf(note)));
    const isKnown = (message: string, but?: Thrown) =>
      shown.some((note) => note.message !== but?.message && bare(message).includes(gistOf(note)));
    // An error that passes through `vim.cmd` is thrown again, with the first one inside it.
    for (const note of shown)
      if (note.how === "thrown" && !isKnown(note.message, note)) this.#add(note.message, note.frames);
    for (const { message, frames, place } of numberedErrors(text))
      if (!isKnown(message)) this.#add(message, frames, { where: place && `in ${place}` });
    if (last.trim() && !/^E\d+: /.test(last) && bare(text).includes(bare(last)) && !isKnown(last))
      this.#add(last, [], { reported: true });
  }

  /** All so far. At a prompt the probe cannot run, so that is read from the screen. */
  all(terminal?: { readonly screen: Screen; readonly output: string }): PluginError[] {
    for (const note of this.#reader.next().map((line): Note => JSON.parse(line))) {
      if (note.how === "history") this.#read(note.messages, note.last);
      else this.#thrown.push(note);
      if (note.how === "notified") this.#add(note.message, note.frames, { reported: true });
    }
    if (terminal && awaitsEnter(terminal.output)) this.#read(promptedText(terminal.screen));
    return [...this.#shown.values()];
  }
}
