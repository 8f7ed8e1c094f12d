// Listed last, so it starts after every other plugin. It reports the load state, and does nothing else.
import { renameSync, writeFileSync } from "node:fs";

/** @param {string} file @param {unknown} state */
function report(file, state) {
  writeFileSync(`${file}.tmp`, JSON.stringify(state));
  renameSync(`${file}.tmp`, file);
}

export default {
  id: "tuiproof.load-state",
  /** @param {{ plugins: { list(): unknown[] } }} api @param {{ file: string }} options */
  tui: async (api, { file }) => report(file, api.plugins.list()),
};
