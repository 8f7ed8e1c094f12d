import { appendFileSync, cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import config from "../../tuiproof.config.ts";
import { ROOT, TUIPROOF } from "../cli.ts";

/** `tuiproof watch` of `word-motion`, on a copy of vimlite. */
export class Watching implements AsyncDisposable {
  #project: string;
  #child: Bun.Subprocess;

  constructor(base: string, host: string) {
    const project = mkdtempSync(join(base, "watched-"));
    for (const path of ["examples/vimlite", "test/e2e"])
      cpSync(join(ROOT, path), join(project, path), { recursive: true });
    writeFileSync(join(project, "tuiproof.config.ts"), `export default ${JSON.stringify(config)};`);
    writeFileSync(`${project}.log`, "");
    const command = [...TUIPROOF, "watch", host, "--grep", "word-motion", "--out", `${project}-out`];
    this.#project = project;
    this.#child = Bun.spawn(command, { cwd: project, stdout: Bun.file(`${project}.log`) });
  }

  #verdicts = () => readFileSync(`${this.#project}.log`, "utf8").match(/^run (passed|failed)/gm) ?? [];

  async verdict(number: number): Promise<void> {
    while (this.#verdicts().length < number && this.#child.exitCode === null) await Bun.sleep(5);
    if (this.#verdicts()[number - 1] !== "run passed") throw new Error(`The round failed. See ${this.#project}.log.`);
  }

  /** Gives the time until the verdict. */
  async save(): Promise<number> {
    const [started, due] = [performance.now(), this.#verdicts().length + 1];
    appendFileSync(join(this.#project, "examples/vimlite/src/tui.ts"), "// saved\n");
    await this.verdict(due);
    return performance.now() - started;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill("SIGINT");
    await this.#child.exited;
  }
}
