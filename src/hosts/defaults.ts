// What a host means when it leaves something out.
import type { Host, Palette } from "../../types/host.js";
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
  const sending: Pick<InputFence, "available" | "request"> = {
    available: (modes) => given.available(modes),
    request: (focused) => given.request(focused),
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

/** Whether the provider that a host's screen names is the scripted model. */
export const isScripted = (host: Host, provider: string) => provider.includes(host.model?.provider ?? "scripted");
