import { cpSync, existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { Failure, Fault } from "../base/errors.ts";
import { readJson, remove, writeJson } from "../base/files.ts";
import type { Problem } from "../evidence/schema.ts";
import { problemOf } from "../evidence/status.ts";
import type { Plan } from "../prepare/plan.ts";

const copyTree = (from: string, to: string) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });

/** What one scenario's install leaves for the later ones of its run: a copy of it, or why it failed. */
export class SharedInstall {
  #rules: Plan["sharedInstall"];
  #shared: string | undefined;
  #own: string | undefined;

  /** `own` is the folder that the host installs the plugin into. */
  constructor({ sharedInstall, folders }: Plan, own: string | undefined) {
    this.#rules = sharedInstall;
    this.#shared = own && folders.install;
    this.#own = own;
  }

  get #failureFile(): string | undefined {
    return this.#shared && this.#rules.failsAlike ? `${this.#shared}.failed` : undefined;
  }

  get hasFailed(): boolean {
    return existsSync(this.#failureFile ?? "");
  }

  /** Puts the copy in place, if there is one. It throws what an earlier install failed with. */
  take(): "cold" | "copied" {
    const failure = this.#failureFile;
    if (failure && this.hasFailed) {
      const { kind, message } = readJson(failure) as Problem;
      const again = `${message.split("\n")[0]}\nThat was in an earlier scenario, and the install is not tried again.`;
      throw kind ? new Failure(kind, again) : new Fault(again);
    }
    if (!this.#rules.use || !this.#shared || !this.#own || !existsSync(this.#shared)) return "cold";
    copyTree(this.#shared, this.#own);
    return "copied";
  }

  /** For a verified cold install, before the body can have touched it. */
  keep(): void {
    const [shared, own] = [this.#shared, this.#own];
    if (!this.#rules.fill || !shared || !own || !existsSync(own) || existsSync(shared)) return;
    const draft = `${shared}.${process.pid}`;
    copyTree(own, draft);
    try {
      renameSync(draft, shared);
    } catch (error) {
      if (!existsSync(shared)) throw error;
      remove(draft); // A scenario beside this one was faster.
    }
  }

  forgetFailure(): void {
    if (this.#failureFile) remove(this.#failureFile);
  }

  keepFailure(error: Error): void {
    const file = this.#failureFile;
    if (!file) return;
    mkdirSync(dirname(file), { recursive: true });
    writeJson(file, problemOf(error));
  }
}
