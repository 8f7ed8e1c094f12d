// The one test file that `bun test` is given. It imports the author's files, and lists or runs what they declare.

import { afterAll, test } from "bun:test";
import { Fault, messageOf } from "../base/errors.ts";
import { readJson, writeJson } from "../base/files.ts";
import { Stop } from "../base/stop.ts";
import { collectScenarios } from "../scenario/registry.ts";
import { provideSelf } from "../scenario/self.ts";
import { END_MARK, JOB_VARIABLE, type Listing, type ListJob, type ScenarioJob } from "./job.ts";

/** The launcher holds the deadlines. */
const NO_TIMEOUT = 2 ** 31 - 1;

const job = readJson(process.env[JOB_VARIABLE] ?? "") as ListJob | ScenarioJob;
const declared = collectScenarios();
const files = new Map<unknown, string>();
/** Aborted by what the author's code must not do. */
const misconduct = new Stop();

process.exit = (code) => {
  misconduct.abort(new Fault(`The scenario called process.exit(${code ?? ""}).`));
  throw misconduct.signal.reason;
};

provideSelf();
for (const file of job.type === "list" ? job.files : [job.file]) {
  if (job.type === "list") writeJson(job.result, { importing: file } satisfies Listing);
  const before = declared.length;
  await import(file).catch((error) => misconduct.abort(new Fault(`${file} cannot be imported: ${messageOf(error)}`)));
  for (const scenario of declared.slice(before)) files.set(scenario, file);
}

let work: Promise<void> | undefined;

test(
  "tuiproof-worker",
  async () => {
    Object.freeze(declared);
    work =
      job.type === "list"
        ? import("./worker-list.ts").then(({ list }) => list(job, declared, files, misconduct.signal))
        : import("./worker-scenario.ts").then(({ runScenario }) => runScenario(job, declared, misconduct.signal));
    await work;
  },
  NO_TIMEOUT,
);

// The runner abandons a test at an unhandled error, so the work is still going on here only after one.
afterAll(async () => {
  misconduct.abort(new Fault("The scenario left a rejection or an exception unhandled."));
  await work;
  process.stderr.write(END_MARK);
}, NO_TIMEOUT);
