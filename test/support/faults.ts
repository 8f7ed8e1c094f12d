// For the fault matrix. Every run is also checked for surviving processes and temporary folders, by Project.
import { expect } from "bun:test";
import { Project } from "./project.ts";

// With two jobs, so that the promises hold for scenarios side by side too.
export const RUN = ["run", "--jobs", "2"];
export const run = (setup, options) => new Project(setup).run(RUN, options);

const STATUS = { 1: "failed", 2: "error" };
export const EVIDENCE = ["failure.txt", "failure.json", "failure-status.json", "failure.termctrl"];

export function expectFault(result, code, message, evidence = EVIDENCE) {
  result.exits(code, message);
  expect(result.summary).toMatchObject({ status: STATUS[code], exitCode: code });
  expect(result.receipt().status).toBe(STATUS[code]);
  expect(result.record().status).toBe(STATUS[code]);
  expect(result.record().error.message).toMatch(message);
  expect(evidence.filter((file) => !result.has("v1/one", file))).toEqual([]);
  return result;
}
