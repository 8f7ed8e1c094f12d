import { homedir } from "node:os";
import { join } from "node:path";
import { sha256 } from "./files.ts";

/** Where something is remembered of a project from one command to the next, outside its tree. */
export function stateFile(what: string, project: string): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local/state");
  return join(state, "tuiproof", what, `${sha256(project).slice(0, 16)}.json`);
}
