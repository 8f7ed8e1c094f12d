// The files that `watch` follows, and the saves among their changes.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside } from "../../base/files.ts";
import { LOCKFILE } from "../../config/lockfile.ts";
import type { Settings } from "../../config/settings.ts";
import { askProgram } from "../../process/ask.ts";
import { Saves } from "./saves.ts";
import { Tree } from "./tree.ts";

const LOOK_MS = 30;
/** Looking takes at most this share of a core. */
const SHARE = 0.05;

/** `packed` are watched whatever git says, unless the build makes them. */
function ignoredByGit(folder: string, packed: string[]): string[] {
  const listed = askProgram(
    ["git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"],
    folder,
  );
  const paths = (listed?.split("\0") ?? []).filter(Boolean).map((path) => resolve(folder, path));
  return paths.filter((path) => path !== folder && !packed.some((file) => isInside(path, file)));
}

export class WatchedFiles implements Disposable {
  #tree = new Tree();
  #saves = new Saves();
  #phase: "idle" | "running" | "updating" | "building" = "idle";
  #timer: Timer | undefined;
  #onSave: (paths: string[]) => void;

  constructor(configFile: string, onSave: (paths: string[]) => void) {
    this.#onSave = onSave;
    // Until the config has loaded, nothing is known of what it imports.
    this.#tree.refocus([dirname(configFile)], new Set(ignoredByGit(dirname(configFile), [])));
    this.#keepLooking();
  }

  #keepLooking(): void {
    const started = performance.now();
    if (this.#phase !== "building") this.look();
    this.#timer = setTimeout(() => this.#keepLooking(), Math.max(LOOK_MS, (performance.now() - started) / SHARE));
  }

  #tell(paths: string[]): void {
    if (paths.length) this.#onSave(paths);
  }

  look(changes = this.#tree.look()): void {
    if (this.#phase === "idle") return void this.#tell(this.#saves.whileIdle(changes));
    const isSnapshot = (path: string) => this.#phase === "updating" && dirname(path).endsWith(".snapshots");
    this.#tell(this.#saves.whileRunning(changes.filter(({ path }) => !isSnapshot(path))));
  }

  /** `named` are files that count wherever they are: those of the config, and the scenarios. */
  follow({ root, plugin, shared }: Settings, named: string[], packed: string[]): void {
    const source = plugin ? resolve(root, plugin.path ?? ".") : root;
    const others = (shared.alongside ?? []).map((other) =>
      resolve(root, typeof other === "string" ? other : other.spec),
    );
    const all = [...new Set([root, source, ...others.filter((path) => existsSync(path))])];
    const folders = all.filter((path) => !all.some((other) => other !== path && isInside(other, path)));
    const { build, tarball: given } = plugin || {};
    const kept = build ? [] : packed.map((path) => join(source, path));
    const tarball = given && !build ? [resolve(root, given)] : [];
    const files = [...named, ...tarball, join(root, ".env"), join(root, LOCKFILE)];
    const ignored = folders.flatMap((folder) => (folder.endsWith(".tgz") ? [] : ignoredByGit(folder, kept)));
    this.look(this.#tree.refocus([...folders, ...files], new Set(ignored)));
  }

  /** Until the result is disposed of, what changes may be a scenario's doing. */
  running(updatesSnapshots: boolean): Disposable {
    this.look();
    this.#saves.beginRound();
    this.#phase = updatesSnapshots ? "updating" : "running";
    return {
      [Symbol.dispose]: () => {
        this.look();
        this.#phase = "idle";
      },
    };
  }

  /** Runs the build, and once more if it is not known which of the files that changed meanwhile are its own. */
  async building(build: () => Promise<void>, doubted?: string[]): Promise<void> {
    const phase = this.#phase;
    this.look();
    this.#phase = "building";
    const [built] = await Promise.allSettled([build()]);
    this.#phase = phase;
    const found = this.#saves.whileBuilding(this.#tree.look(), doubted);
    this.#tell(found.saved);
    if (found.doubted.length && !found.saved.length) await this.building(build, found.doubted);
    else if (built.status === "rejected") throw built.reason;
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }
}
