// What a host means when it leaves something out.
import type { Host, Palette } from "../../types/host.js";
import type { OfferedModel } from "../../types/model.js";
import { Fault } from "../base/errors.ts";
import type { InputFence } from "../terminal/input.ts";

/** A push of the kitty protocol's flags. */
export const KEYBOARD_PUSH = /\x1b\[>[\d;:]*u/;
const FOCUS_IN = "\x1b[I";

export const titleOf = (host: Host) => host.title ?? host.kind;

export function lacks(host: Host, what: string): never {
  throw new Fault(`${titleOf(host)} has no ${what}.`);
}

export function fenceOf({ outputFence, fence }: Host): InputFence | undefined {
  const given = outputFence ?? fence;
  if (!given) return undefined;
  const sending: Pick<InputFence, "available" | "request" | "drawsInStep"> = {
    drawsInStep: given.drawsInStep,
    available: (modes) => given.available(modes),
    request: (focused, serial) => given.request(focused, serial),
  };
  if ("answer" in given) {
    const answersFocus = given.request(true).includes(FOCUS_IN);
    return { ...sending, answer: given.answer, answersFocus, answered: (matches) => matches };
  }
  const answered = (keyboardPushes: number) => given.answered({ keyboardPushes });
  return { ...sending, answer: KEYBOARD_PUSH, answersFocus: true, answered };
}

export function paletteOf(host: Host): Required<Palette> {
  const palette = host.palette ?? lacks(host, "command palette");
  return {
    open: palette.open,
    next: palette.next ?? "<Down>",
    selected: (screen) => palette.selected(screen),
    // A row is the title, then after a wide gap its keys or its category.
    titleOf: (row) => palette.titleOf?.(row) ?? row.split(/ {2,}/)[0] ?? "",
    // Once in the search field, and once in the list.
    lists: (screen, title) =>
      palette.lists?.(screen, title) ?? screen.lines.filter((line) => line.includes(title)).length > 1,
  };
}

/** Whether what a host's screen names as its provider is one of the scenario's models. It may be cut short. */
export function isScripted(host: Host, shown: string, models: OfferedModel[]): boolean {
  if (models.length && shown.includes(host.model?.provider ?? "scripted")) return true;
  const [start = ""] = shown.toLowerCase().split(/\s|…|\.{3}/);
  const names = models.flatMap(({ provider, id, name }) => [provider, id, name].map((text) => text.toLowerCase()));
  // Only a plugin knows the names that it shows.
  return (
    models.some(({ fromPlugin }) => fromPlugin) || names.some((name) => name.startsWith(start.replace(/[()]/g, "")))
  );
}
