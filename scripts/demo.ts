// Writes docs/demo.svg: tuiproof drives a shell in which it is itself at work, and each screen becomes a frame.
import { chmodSync, cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readText, remove } from "../src/base/files.ts";
import { shellWord } from "../src/base/text.ts";
import { settingsOf } from "../src/config/settings.ts";
import { EventLog } from "../src/evidence/event-log.ts";
import { toSvg } from "../src/evidence/svg.ts";
import { foldersUnder } from "../src/prepare/plan.ts";
import { Preparation } from "../src/prepare/preparation.ts";
import { boot } from "../src/session/session.ts";
import { pictureOf } from "../src/terminal/picture.ts";
import { ROOT, TUIPROOF } from "./cli.ts";

const viewport = { cols: 96, rows: 26 };
const PROMPT = "$";

const base = mkdtempSync(join(tmpdir(), "demo-"));
const project = join(base, "vimlite");
cpSync(join(ROOT, "examples/vimlite/src"), join(project, "src"), { recursive: true });
cpSync(join(ROOT, "examples/vimlite/package.json"), join(project, "package.json"));
cpSync(join(ROOT, "test/e2e/editing.e2e.ts"), join(project, "test/e2e/editing.e2e.ts"));
writeFileSync(join(project, "tuiproof.config.ts"), 'export default { hosts: { v2: "opencode@2.0.15" } };');
const motions = join(project, "src/motions.ts");
const sound = readText(motions);
writeFileSync(motions, sound.replace("to: nextWord", "to: (_, at) => at"));
mkdirSync(join(base, "bin"));
writeFileSync(join(base, "bin/tuiproof"), `#!/bin/sh\nexec ${TUIPROOF.map(shellWord).join(" ")} "$@"\n`);
chmodSync(join(base, "bin/tuiproof"), 0o755);

const variables = [`HOME=${process.env.HOME}`, `PATH=${base}/bin:${process.env.PATH}`, `PS1=${PROMPT} `];
const command = ["env", "-C", project, "-u", "XDG_CACHE_HOME", "-u", "TMPDIR", ...variables, "bash", "--norc"];
const settings = settingsOf(
  { plugin: false, hosts: { shell: { command, ready: PROMPT } }, viewport: { ...viewport, rows: 70 } },
  base,
);
using preparation = new Preparation(settings, { signal: AbortSignal.timeout(300_000), warn: console.warn });
const [entry] = settings.hosts;
if (!entry) throw new Error("There is no shell.");
const plan = await preparation.plan(entry, false, [], foldersUnder(join(base, "shell")));
const session = await boot(plan, new EventLog({ name: "demo", folder: "demo" }));
const frames: { svg: string; seconds: number }[] = [];

async function show(seconds: number): Promise<void> {
  await session.terminal.sync();
  const { rows, cols } = pictureOf(session.screen);
  frames.push({ svg: toSvg({ cols, rows: rows.slice(0, viewport.rows) }), seconds });
}

async function enter(line: string, verdict: string): Promise<void> {
  await session.input.keys("<C-l>");
  await session.input.type(line);
  await show(1.5);
  await session.input.keys("<CR>");
  const isBack = ({ lines, cursor } = session.screen) => cursor.row > 0 && lines[cursor.row] === PROMPT;
  for (await show(0.3); !isBack(); await show(0.3)) await Bun.sleep(1000);
  if (!session.screen.lines.join("\n").includes(verdict)) throw new Error(`"${line}" did not end with "${verdict}".`);
  await show(5);
}

try {
  await enter("tuiproof run --grep word-motion", "run failed");
  writeFileSync(motions, sound);
  await enter("tuiproof run   # with the bug mended", "run passed");
  await enter("tuiproof control   # without the plugin, it must fail", "control passed");
} finally {
  await session.end();
  remove(base);
}

const total = frames.reduce((sum, { seconds }) => sum + seconds, 0);
let elapsed = 0;
const layers = frames.map(({ svg, seconds }) => {
  const from = elapsed / total;
  elapsed += seconds;
  const times = `keyTimes="0;${from.toFixed(4)};${Math.min(1, elapsed / total).toFixed(4)}" dur="${total.toFixed(1)}s"`;
  const animation = `<animate attributeName="opacity" values="0;1;0" ${times} calcMode="discrete" repeatCount="indefinite"/>`;
  // A viewer that does not animate shows the last frame.
  return `<g>${animation}${svg}</g>`;
});
const [size] = /width="\d+" height="\d+"/.exec(frames[0]?.svg ?? "") ?? [];
writeFileSync(
  join(ROOT, "docs/demo.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" ${size}>\n${layers.join("")}</svg>\n`,
);
