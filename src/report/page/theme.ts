import { h } from "./dom.ts";

const KEY = "tuiproof-theme";

/** A browser may refuse storage to a file. The theme then lasts until the page is left. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  style.colorScheme = withStorage((storage) => storage.getItem(KEY)) ?? "";
  const button = h("button", { class: "control theme" }, "Light / dark");
  button.addEventListener("click", () => {
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, style.colorScheme));
  });
  return button;
}
