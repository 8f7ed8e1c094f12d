// On v2 it reports what the TUI's own list of plugins says, as soon as all have been set up. The log has that up to 0.9 s later.
import { renameSync, writeFileSync } from "node:fs";
import { createEffect, getOwner } from "solid-js";

/** @typedef {{ ready(): boolean, list(): unknown[], registered(): unknown }} Plugins */

/** The host gives plugins no way to that list, but it is among the contexts of any component. @returns {Plugins | undefined} */
function findPlugins() {
  const contexts = getOwner()?.context ?? {};
  return Reflect.ownKeys(contexts)
    .map((key) => contexts[key])
    .find((value) => ["ready", "list", "registered"].every((name) => typeof value?.[name] === "function"));
}

/** @param {string} file */
function report(file) {
  const plugins = findPlugins();
  createEffect(() => {
    if (!plugins?.ready()) return;
    writeFileSync(`${file}.tmp`, JSON.stringify(plugins.list()));
    renameSync(`${file}.tmp`, file);
  });
  return null;
}

export default {
  id: "tuiproof.tui-state",
  /** @param {{ ui: { slot(claim: object): void }, options: { file: string } }} context */
  setup: ({ ui, options }) => void ui.slot({ append: "app", render: () => report(options.file) }),
};
