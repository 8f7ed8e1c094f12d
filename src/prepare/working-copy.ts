// Gates build in copies, so that neither a build nor a mutation writes into the author's tree.
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Fault } from "../base/errors.ts";
import { canonical, isInside, remove } from "../base/files.ts";
import { formatBytes, LIMITS } from "../base/limits.ts";
import type { Settings } from "../config/settings.ts";
import type { PluginSource } from "../plugin/pack.ts";
import { checkoutOf } from "../sandbox/location.ts";

export type SourcePlugin = PluginSource & { path: string };

/** Of what lies directly in `node_modules`, these hold packages. Any other hidden entry is a build's own state. */
const STORES = [".bin", ".pnpm", ".bun", ".store"];

/** The plugin's config, for a command that needs its source. */
export function sourcePlugin({ plugin, root }: Settings, command: string): SourcePlugin {
  if (!plugin || plugin.tarball)
    throw new Fault(
      `${command} needs the plugin's source, but the config has ${plugin ? "a ready tarball" : "plugin: false"}.`,
    );
  return { ...plugin, path: canonical(resolve(root, plugin.path ?? ".")) };
}

/** Copies a tree less `.git`, with its times, which builds go by. A link within it then leads within the copy. */
function copyTree(from: string, to: string, isLinked: (path: string) => boolean = () => false): void {
  let bytes = 0;
  const copy = (source: string, target: string) => {
    if (isLinked(source)) return symlinkSync(source, target);
    // Dependencies that are linked in are written to like any others.
    const linkedIn = basename(source) === "node_modules" && statSync(source, { throwIfNoEntry: false });
    const stat = linkedIn || lstatSync(source);
    if (stat.isSymbolicLink()) {
      const meant = resolve(canonical(dirname(source)), readlinkSync(source));
      symlinkSync(isInside(from, meant) ? join(to, relative(from, meant)) : meant, target);
    } else if (stat.isDirectory()) {
      mkdirSync(target, { recursive: true });
      for (const name of readdirSync(source)) if (name !== ".git") copy(join(source, name), join(target, name));
    } else if (stat.isFile()) {
      bytes += stat.size;
      if (bytes > LIMITS.checkout)
        throw new Fault(`${from} is past the limit of ${formatBytes(LIMITS.checkout)} on a checkout to build in.`);
      copyFileSync(source, target, constants.COPYFILE_FICLONE);
      utimesSync(target, stat.atimeMs / 1000, stat.mtimeMs / 1000);
    }
  };
  copy(from, to);
}

function isPackageOrStore(path: string): boolean {
  const name = basename(path);
  const inModules = basename(dirname(path)) === "node_modules";
  return inModules && (STORES.includes(name) || (!name.startsWith(".") && !lstatSync(path).isFile()));
}

/** Copies of one plugin's folder, each in its place in a checkout. */
export class WorkingCopies implements Disposable {
  #plugin: SourcePlugin;
  #work: string;
  #checkout: string;
  /** What the copies share by links. A build can write through a link, so then this is a copy too. */
  #shared: string;

  constructor(plugin: SourcePlugin, work: string) {
    this.#plugin = plugin;
    this.#work = work;
    this.#checkout = checkoutOf(plugin.path);
    this.#shared = plugin.build ? join(work, "checkout") : this.#checkout;
    if (!plugin.build) return;
    try {
      copyTree(this.#checkout, this.#shared);
    } catch (error) {
      remove(this.#shared);
      throw error;
    }
  }

  /** The plugin's own files and the state of its builds are copied. Its packages and the rest of the checkout are linked. */
  make(label: string): SourcePlugin {
    let [from, to] = [this.#shared, join(this.#work, label)];
    for (const step of relative(this.#checkout, this.#plugin.path).split(sep).filter(Boolean)) {
      mkdirSync(to, { recursive: true });
      for (const name of readdirSync(from).filter((other) => other !== step && other !== ".git")) {
        if (name === "node_modules") copyTree(join(from, name), join(to, name), isPackageOrStore);
        else symlinkSync(join(from, name), join(to, name));
      }
      [from, to] = [join(from, step), join(to, step)];
    }
    copyTree(from, to, isPackageOrStore);
    return { ...this.#plugin, path: to, copyOf: this.#plugin.path };
  }

  [Symbol.dispose](): void {
    if (this.#plugin.build) remove(this.#shared);
  }
}
