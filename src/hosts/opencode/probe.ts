import { join } from "node:path";
import { remove, writeJson } from "../../base/files.ts";
import { copyProbe, errorNotesFor } from "../noted-errors.ts";

export interface Probe {
  name: string;
  /** The package that the host is given. */
  folder: string;
  sha256: string;
  /** Where it writes. */
  file: string;
  /** What the host passes to it. */
  options: { file: string; errors: string; sandbox: string };
}

export function placeProbe(name: "load-state" | "console-log", root: string): Probe {
  const folder = join(root, "probes/plugins", name);
  const sha256 = copyProbe({
    [join(folder, "tui.js")]: join(import.meta.dir, "probes", `${name}.js`),
    ...(name === "console-log" && errorNotesFor(folder)),
  });
  writeJson(join(folder, "package.json"), { name, type: "module", exports: { "./tui": "./tui.js" } });
  const file = join(root, "probes", `${name}.out`);
  if (name === "load-state") remove(file);
  return { name, folder, sha256, file, options: { file, errors: join(root, "probes/errors.out"), sandbox: root } };
}
