// How many cells the driver's own terminal gives a text, by its reports of the cursor.
import { join } from "node:path";
import { Stop } from "../../src/base/stop.ts";
import { DriverPty } from "../../src/terminal/driver.ts";
import { prepareDriver } from "../../src/terminal/driver-binary.ts";
import { BUN, temporary, write } from "./project.ts";

const ASKER = `const texts = await Bun.file("texts.json").json();
  const input = process.stdin.setRawMode(true)[Symbol.asyncIterator]();
  const widths = [];
  process.stdout.write("\\x1b[?2027h");
  for (let at = 0; at < texts.length; at += 200) {
    const batch = texts.slice(at, at + 200);
    process.stdout.write(batch.map((text) => "\\r\\x1b[Ka" + text + "\\x1b[6n").join(""));
    let answers = "";
    while (answers.split("R").length <= batch.length) answers += (await input.next()).value;
    widths.push(...answers.match(/\\d+(?=R)/g).map((col) => col - 2));
  }
  await Bun.write("widths.json", JSON.stringify(widths));
  process.exit(0);`;

export async function driverWidths(texts) {
  const cwd = write(temporary(), { "texts.json": JSON.stringify(texts), "ask.js": ASKER });
  const { signal } = new Stop();
  const pty = new DriverPty(prepareDriver(cwd).executable, 30_000);
  try {
    const launch = { command: [...BUN, "ask.js"], cwd, env: {}, viewport: { cols: 20, rows: 2 } };
    await pty.launch({ ...launch, recording: join(cwd, "recording") }, 30_000, signal);
    for (const deadline = Date.now() + 120_000; !(await pty.status()); await Bun.sleep(1))
      if (Date.now() > deadline) throw new Error("The driver did not report every width.");
  } finally {
    await pty.end("SIGTERM", 5000, signal);
  }
  return await Bun.file(join(cwd, "widths.json")).json();
}
