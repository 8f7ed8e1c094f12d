// Tells the author's saves from what the build and the scenarios write into the same tree.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Change } from "./tree.ts";

/** A scenario hardly writes such a file into the project. */
const CODE = /(\.([cm]?[jt]sx?|lua|vim|py|sh)|\/package\.json)$/;

function digestOf(path: string): unknown {
  try {
    return Bun.hash(readFileSync(path));
  } catch {
    return undefined; // It has been removed.
  }
}

export class Saves {
  /** Each has changed while nothing of ours ran. */
  #sources = new Set<string>();
  #digests = new Map<string, unknown>();
  #built = new Set<string>();
  /** What changed as the scenarios of an earlier round ran, and as those of this one do. */
  #written = new Set<string>();
  #writtenNow = new Set<string>();

  /** While nothing is built, and nothing runs, every change is a save. */
  whileIdle(changes: Change[]): string[] {
    for (const { path } of changes) {
      this.#sources.add(path);
      this.#isNews(path);
      this.#built.delete(path);
    }
    return changes.map(({ path }) => path);
  }

  /** A build that formats its sources writes each again as it was. */
  #isNews(path: string): boolean {
    const [before, now] = [this.#digests.get(path), digestOf(path)];
    this.#digests.set(path, now);
    return before !== now;
  }

  /** One change may be a save. A file that is no code, and changes in round after round, is a scenario's. */
  whileRunning(changes: Change[]): string[] {
    const paths = changes.map(({ path }) => path);
    for (const path of paths) {
      this.#writtenNow.add(path);
      this.#digests.delete(path);
    }
    return paths.filter((path) => this.#sources.has(path) || CODE.test(path) || !this.#written.has(path));
  }

  beginRound(): void {
    this.#written = this.#written.union(this.#writtenNow);
    this.#writtenNow.clear();
  }

  /** The build may name its files anew each time, by their hash. */
  #isBuilt = ({ path, isNew }: Change) =>
    this.#built.has(path) ||
    (isNew && [...this.#built].some((other) => dirname(other) === dirname(path) && !this.#hasSources(other)));

  #hasSources = (beside: string) => [...this.#sources].some((source) => dirname(source) === dirname(beside));

  /**
   * Of what changed during a build: the saves, and those that may be either. Another build settles it, since it takes a save
   * in, and writes its own files again.
   */
  whileBuilding(changes: Change[], doubted: string[] | undefined): { saved: string[]; doubted: string[] } {
    const saved = changes.filter(({ path }) => this.#sources.has(path) && this.#isNews(path)).map(({ path }) => path);
    const rest = changes.filter(({ path }) => !this.#sources.has(path));
    const isBuilt = (change: Change) =>
      this.#isBuilt(change) || (!!doubted && (change.isNew || doubted.includes(change.path)));
    for (const { path } of rest.filter(isBuilt)) this.#built.add(path);
    const others = rest.filter(({ path }) => !this.#built.has(path)).map(({ path }) => path);
    return doubted ? { saved: [...saved, ...others], doubted: [] } : { saved, doubted: others };
  }
}
