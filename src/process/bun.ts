import { join } from "node:path";

/** The start of a command that runs this same Bun, with no `.env` and none of a project's bunfig. */
export const BUN = [process.execPath, "--env-file=/dev/null", `--config=${join(import.meta.dir, "bunfig.toml")}`];

/** The environment of our own helper processes. They have no HOME to keep a cache in. */
export const QUIET_BUN = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" };
