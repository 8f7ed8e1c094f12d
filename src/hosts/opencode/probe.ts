import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { remove, sha256, writeJson } from "../../base/files.ts";

export interface Probe {
  name: string;
  /** The package that the host is given. */
  folder: string;
  sha256: string;
  /** Where it writes. */
  file: string;
}

export function placeProbe(name: "load-state" | "console-log", root: string): Probe {
  const folder = join(root, "probes", name);
  const source = readFileSync(join(import.meta.dir, "probes", `${name}.js`));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "tui.js"), source);
  writeJson(join(folder, "package.json"), { name, type: "module", exports: { "./tui": "./tui.js" } });
  const file = join(root, "probes", `${name}.out`);
  if (name === "load-state") remove(file);
  return { name, folder, sha256: sha256(source), file };
}
