import { join } from "node:path";
import { writeJson } from "../base/files.ts";
import { BUN } from "../process/bun.ts";
import { type RunOptions, run } from "../process/run.ts";
import { SCRATCH_VARIABLE, Scratch } from "../process/scratch.ts";
import { authorEnv } from "../sandbox/environment.ts";
import { END_MARK, JOB_VARIABLE, type ListJob, type ScenarioJob } from "./job.ts";

type Job = Omit<ListJob, "result"> | Omit<ScenarioJob, "result">;

export interface WorkerEnd<T> {
  result: T;
  /** What the author's code printed. */
  output: string;
  /** How the worker itself ended: an exit, or the error that cut it short. */
  end: { exit: Awaited<ReturnType<typeof run>> } | { error: unknown };
}

const RUNNER_TALK = /^(bun test v[\d.]+ .*|.*worker\.ts:|::(end)?group::.*|\((pass|fail)\) tuiproof-worker.*)$\n?/gm;

/** Runs a `bun test` worker. Its result is what `read` finds in its result file, never its exit code. */
export async function spawnWorker<T>(
  job: Job,
  options: Pick<RunOptions, "what" | "cwd" | "timeoutMs" | "signal" | "started">,
  read: (path: string) => T,
): Promise<WorkerEnd<T>> {
  using scratch = new Scratch();
  const [jobFile, result] = [join(scratch.path, "job.json"), join(scratch.path, "result")];
  writeJson(jobFile, { ...job, result });
  let output = "";
  const { GITHUB_ACTIONS: _annotations, ...env } = authorEnv();
  const end = await run({
    ...options,
    command: [...BUN, "test", "--test-name-pattern=^tuiproof-worker$", join(import.meta.dir, "worker.ts")],
    env: { ...env, [JOB_VARIABLE]: jobFile, [SCRATCH_VARIABLE]: scratch.path, NO_COLOR: "1", FORCE_COLOR: "0" },
    ended(text) {
      output = (text.split(END_MARK)[0] ?? "").replace(RUNNER_TALK, "").trim();
    },
  }).then(
    (exit) => ({ exit }),
    (error) => ({ error }),
  );
  return { result: read(result), output, end };
}
