import { dirname, join } from "node:path";
import { isInside } from "../../base/files.ts";
import { LOCKFILE } from "../../config/lockfile.ts";
import { loadSettings, type Settings } from "../../config/settings.ts";
import { Preparation, type PreparationOptions } from "../../prepare/preparation.ts";

const OURS = dirname(dirname(import.meta.dir));

/** A config as it was last saved, with what has been prepared by it. */
export class Project implements Disposable {
  private constructor(
    readonly settings: Settings,
    readonly preparation: Preparation,
    /** Those that a change to would outdate it. */
    readonly files: string[],
  ) {}

  static async load(configFile: string, options: PreparationOptions): Promise<Project> {
    const before = new Set(Object.keys(require.cache));
    const isAuthors = (path: string) => !before.has(path) && !isInside(OURS, path) && !path.includes("/node_modules/");
    const imported = () => [
      configFile,
      ...Object.keys(require.cache).filter((path) => path.startsWith("/") && isAuthors(path)),
    ];
    try {
      const settings = await loadSettings(configFile);
      const beside = [".env", ".npmrc", LOCKFILE].map((name) => join(settings.root, name));
      return new Project(settings, new Preparation(settings, options), [...imported(), ...beside]);
    } finally {
      // The next load reads them again.
      for (const path of imported()) delete require.cache[path];
    }
  }

  [Symbol.dispose] = () => this.preparation[Symbol.dispose]();
}
