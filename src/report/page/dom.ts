type Child = Node | string | false | null | undefined;

/** An element. A string child becomes a text node, so no text is ever read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: Child[]
) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...(children.filter((child) => !!child) as (Node | string)[]));
  return element;
}

const SIGNS: Record<string, string> = { passed: "✓", failed: "✗", "known-bug": "~", error: "!", interrupted: "!" };

export const badge = (status: string) =>
  h("span", { class: `badge ${status}` }, `${SIGNS[status] ?? "–"} ${status.replace("-", " ")}`);

export const inSeconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

/** Lets the arrow keys move among the visible buttons of a container, and choose the one that they reach. */
export function arrowKeys(container: HTMLElement): void {
  container.addEventListener("keydown", (event) => {
    const move = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const buttons = [...container.querySelectorAll("button")].filter((button) => button.offsetParent);
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const next = move && at >= 0 ? buttons[at + move] : undefined;
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  });
}

export function markCurrent(container: HTMLElement, button: HTMLElement): void {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
}
