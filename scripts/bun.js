// Runs the pinned Bun from a fresh clone, installing the dependencies first when they are missing or stale.
import { spawn, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";
import { findBun } from "../bin/find-bun.js";

const root = fileURLToPath(new URL("..", import.meta.url));
/** @param {string} path */
const changedAt = (path) => statSync(root + path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  const install = spawnSync("npm", ["ci", "--ignore-scripts", "--include=dev"], { cwd: root, stdio: "inherit" });
  if (install.status !== 0) process.exit(2);
}

const bun = spawn(findBun(), ["--env-file=/dev/null", ...process.argv.slice(2)], { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) process.on(signal, () => bun.kill(signal));
bun.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
