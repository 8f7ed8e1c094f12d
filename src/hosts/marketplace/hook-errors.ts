// Why a hook failed, in the author's terms.

import type { PluginError } from "../../../types/index.js";
import { lastLines } from "../../base/text.ts";
import type { Hook } from "../marketplace/contents.ts";
import { programsOf } from "../marketplace/programs.ts";
import { brokenScript } from "./scripts.ts";
import type { Unpacked } from "./stock.ts";

/** Shells and Python end with status 2 too when they cannot read the script. */
const UNOPENED = /sh: \d+: (cannot|can't) open |: can't open file /i;
const UNPARSED = /^(.*?): (?:-c: )?(?:line )?\d+: (?:syntax error|unexpected EOF)/gim;
const NOT_FOUND = /: ([\w.+-]+): (?:command )?not found|env: .([\w.+-]+).: No such file|not found in \$PATH: "(.+?)"/;

/** A program's last words. */
export function fromStderr(stderr: string): Pick<PluginError, "name" | "message" | "stack"> | undefined {
  const [, name, message] = /^([\w.]*(?:Error|Exception))(?: \[\w+\])?: (.*)/m.exec(stderr) ?? [];
  return message ? { name, message, stack: stderr } : undefined;
}

/** A hook may also refuse with what a shell says of the user's own file. */
export function isUnreadable(stderr: string, folder: string | undefined): boolean {
  const isOwn = (script = "") => script.startsWith(`${folder}/`) || /^\/\S*bin\/(ba)?sh$/.test(script);
  return UNOPENED.test(stderr) || stderr.matchAll(UNPARSED).some(([, script]) => isOwn(script));
}

/** For a hook that has ended with status 0, as one does that ends in `|| true`. */
export function hiddenCrash(label: string, stderr: string): PluginError | undefined {
  const thrown = /^\s+at |^Traceback /m.test(stderr) && fromStderr(stderr);
  const gist = thrown ? `${thrown.name}: ${thrown.message}` : NOT_FOUND.exec(stderr) && lastLines(stderr, 1);
  if (!gist) return undefined;
  return {
    reported: true,
    component: "doubtful",
    message: `its ${label} hook ends with status 0, though a program of it failed: ${gist}`,
  };
}

export interface Ended {
  /** Such as `PreToolUse:Bash`. */
  label: string;
  hook: Hook | undefined;
  status: string | undefined;
  stderr: string;
}

export function hookError(unpacked: Unpacked, { label, hook, status, stderr }: Ended): PluginError {
  const its = `its ${label} hook`;
  const reported = (message: string, component: PluginError["component"] = "failed") => ({
    reported: true,
    component,
    message,
  });
  if (hook && !hook.program) {
    const isUnrouted = hook.type === "http" && !status && !/^\w+:\/\/(localhost|127\.|\[::1)/.test(hook.command);
    return isUnrouted
      ? reported(`${its} is remote, and did not connect. To test it, answer ${hook.command} in routes.`, "doubtful")
      : reported(`${its} failed: ${lastLines(stderr, 5)}`);
  }
  const broken = brokenScript(unpacked, hook?.program, true);
  const thrown = fromStderr(stderr);
  if (thrown && !broken) return { ...thrown, component: "failed", where: `${its}, which exited with status ${status}` };
  const program = NOT_FOUND.exec(stderr)?.slice(1).find(Boolean);
  if (program && !broken && hook?.program && programsOf(unpacked, hook.program).includes(program))
    return reported(
      `${its} runs ${program}, which is not on your PATH. Install it, or give its path in tools.`,
      "unequipped",
    );
  if (status === "0" || stderr.startsWith("Failed to run: Hook returned")) {
    const gist = stderr.replace(/^Failed to run: |\. Full stdout.*|\n.*/gs, "");
    return reported(`${its} gave output that Claude Code refuses: ${gist}`, "dropped");
  }
  const said = thrown?.message ?? lastLines(stderr, 5);
  const advice = broken ? `\nIt runs ${broken}` : program && `\nIf your users have ${program}, name it in tools.`;
  return reported(`${its} exited with status ${status}${said ? `: ${said}` : "."}${advice ?? ""}`);
}
