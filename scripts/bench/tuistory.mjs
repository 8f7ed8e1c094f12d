// Drives a host as tuistory's README shows, and prints the time of each step.
import { launchTerminal } from "tuistory";

const { command, boot, steps, ...options } = JSON.parse(process.argv[2]);
const session = await launchTerminal({ command: command[0], args: command.slice(1), ...options });
for (const [input, text] of boot) {
  if (input) await session.press("esc");
  await session.waitForText(text, { timeout: 60_000 });
}
const times = [];
for (const [key, text] of steps) {
  const start = performance.now();
  await session.press(key);
  await session.waitForText(text);
  times.push(performance.now() - start);
}
session.close();
console.log(JSON.stringify(times));
process.exit(0);
