import { visible } from "../../base/visible.ts";
import type { Judgement, Tone } from "./data.ts";

export type Child = Node | string | false | null | undefined;

/** An element. A string child becomes a text node, so no text is ever read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | false | undefined>,
  ...children: Child[]
) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "string") element.setAttribute(name, visible(value));
  fill(element, ...children);
  return element;
}

export function fill(element: HTMLElement, ...children: Child[]): void {
  const shown = (text: string) => text.replaceAll("\r\n", "\n").split("\t").map(visible).join("\t");
  element.replaceChildren(...children.flatMap((child) => (typeof child === "string" ? shown(child) : child || [])));
}

export const SIGNS: Record<Tone, string> = { good: "✓", bad: "✗", doubtful: "!", neutral: "–" };

export const badge = ({ tone, word }: Judgement) => h("span", { class: `badge ${tone}` }, `${SIGNS[tone]} ${word}`);

export const inSeconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

/** Scrolls the box, and never the window, until the element in it shows. */
export function reveal(box: HTMLElement, element: Element, marginPx = 34): void {
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top + marginPx) box.scrollTop -= outer.top + marginPx - inner.top;
  else if (inner.bottom > outer.bottom) box.scrollTop += inner.bottom - outer.bottom + marginPx / 2;
}

/** Marks the chosen button of a list or a grid, which is also its one stop for Tab. */
export function markCurrent(box: HTMLElement, button: HTMLElement | undefined): void {
  for (const other of box.querySelectorAll<HTMLElement>("[aria-current], [tabindex='0']")) {
    other.removeAttribute("aria-current");
    other.tabIndex = -1;
  }
  const stop = button ?? box.querySelector("button");
  if (stop) stop.tabIndex = 0;
  button?.setAttribute("aria-current", "true");
  if (button) reveal(box, button);
}

/** The place that a key leads to in a list, if it is one that moves up or down. */
export function movedBy({ key, altKey, ctrlKey, metaKey }: KeyboardEvent, at: number, length: number) {
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 10, PageUp: at - 10, Home: 0, End: length - 1 }[key];
  return to === undefined || altKey || ctrlKey || metaKey ? undefined : Math.max(0, Math.min(to, length - 1));
}

export function unpack(packed: string): Promise<string> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
