import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { remove } from "../base/files.ts";

/** Tells a worker to make its scratch folders inside the launcher's, so that one removal covers all. */
export const SCRATCH_VARIABLE = "TUIPROOF_SCRATCH";

const live = new Set<string>();

/** A private folder with a short, plain path: sockets need it short, and PATH and npm specs need it plain. */
export class Scratch implements Disposable {
  readonly path: string;

  constructor() {
    const usual = /^[\w/.-]{1,16}$/.test(tmpdir()) ? tmpdir() : "/tmp";
    this.path = mkdtempSync(join(process.env[SCRATCH_VARIABLE] ?? realpathSync(usual), "tp-"));
    live.add(this.path);
  }

  /** For a supervisor to remove, should this process die. */
  static all = () => [...live];

  [Symbol.dispose](): void {
    live.delete(this.path);
    remove(this.path);
  }
}
