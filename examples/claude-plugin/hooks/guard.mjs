// A hook: it refuses a command that would remove notes.
import { json } from "node:stream/consumers";

const { command } = (await json(process.stdin)).tool_input;
if (/\brm\b.*\bnotes\b/.test(command)) {
  console.error(`The keeper refuses: ${command}`);
  process.exit(2);
}
