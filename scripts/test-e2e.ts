// The main job: test-e2e [HOST...] [flags of tuiproof run], or the explicit form, test-e2e HOST BINARY VERSION OUT
import { isAbsolute } from "node:path";
import { overrideVariable } from "../src/config/override.ts";
import { settingsOf } from "../src/config/settings.ts";
import config from "../tuiproof.config.ts";
import { passThrough, ROOT, TUIPROOF } from "./cli.ts";

function refuse(message: string): never {
  console.error(`test-e2e: ${message}`);
  process.exit(2);
}

const args = process.argv.slice(2);
const [name = "", binary, version, out, ...rest] = args;
const explicit =
  !name.startsWith("-") &&
  binary !== undefined &&
  !binary.startsWith("-") &&
  (binary.includes("/") || args.length === 4);
if (!explicit) process.exit(await passThrough([...TUIPROOF, "run", ...args]));

const { hosts, envPrefix } = settingsOf(config, ROOT);
const pin = hosts.find((host) => host.name === name)?.pin?.wanted;
if (!version || !out || rest.length) refuse("the explicit form is HOST /absolute/binary VERSION /new/out.");
if (!pin) refuse(`unknown host "${name}". The config has ${hosts.map((host) => host.name).join(", ")}.`);
if (!isAbsolute(binary)) refuse(`the binary ${binary} must be an absolute path.`);
if (version !== pin) refuse(`the version is ${version}, but the pin of ${name} is ${pin}.`);
// The process environment wins, so .env is never read.
process.exit(
  await passThrough([...TUIPROOF, "run", name, "--out", out], { [overrideVariable(envPrefix, name)]: binary }),
);
