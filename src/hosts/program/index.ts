import type { ProgramConfig } from "../../../types/config.js";
import type { Host } from "../../../types/host.js";
import { Fault } from "../../base/errors.ts";

const MODEL_URL = "{model.url}";

/** Any terminal program. Nothing is known of it but its command and the text that shows it is ready. */
export function programHost({ command: [executable = "", ...args], ready, env = {} }: ProgramConfig): Host {
  return {
    kind: "program",
    title: executable,
    executable,
    prepare({ binary, modelUrl, hostConfig }) {
      if (Object.keys(hostConfig).length)
        throw new Fault(`${executable} has no hostConfig. Give it its config through home or files.`);
      const usable = Object.entries(env).filter(([, value]) => modelUrl || !value.includes(MODEL_URL));
      return {
        command: [binary, ...args],
        env: Object.fromEntries(usable.map(([name, value]) => [name, value.replaceAll(MODEL_URL, modelUrl ?? "")])),
        ready({ cells, lines }, output = "") {
          // A prompt such as "> " ends in a space, which `lines` has lost.
          const rows = cells.map((row) => row.map(({ text }) => text).join(""));
          const shown =
            typeof ready === "string"
              ? [...rows, output].some((text) => text.includes(ready))
              : [lines.join("\n"), output].some((text) => text.search(ready) >= 0);
          return shown
            ? { state: "ready" }
            : { state: "waiting", for: typeof ready === "string" ? JSON.stringify(ready) : `${ready}` };
        },
      };
    },
  };
}
