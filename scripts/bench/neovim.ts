// A step and a scenario on Neovim, with the example plugin.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../src/config/settings.ts";
import { foldersUnder } from "../../src/prepare/plan.ts";
import { Preparation } from "../../src/prepare/preparation.ts";
import { ROOT } from "../cli.ts";
import { onDriver } from "./baselines.ts";
import { type Editor, ourCli, ourSteps } from "./ours.ts";
import { FORTY_STEPS, type Step } from "./work.ts";

const EXAMPLE = join(ROOT, "examples/neovim-plugin");
const config = join(EXAMPLE, "tuiproof.config.ts");

/** It types on an empty first line. */
export const onNeovim = (version: string): Editor => ({
  options: { config: { plugin: { path: EXAMPLE }, hosts: { neovim: `neovim@${version}` } }, host: "neovim" },
  opening: "i",
  part: "window",
});

const BOOT: Step[] = [["", "- [ ] tea"]];
const TICKS: Step[] = [
  [" x", "[x] milk"],
  ["j x", "[ ] bread"],
];

export async function neovimTimes(base: string, rounds: number) {
  const settings = await loadSettings(config);
  const [entry] = settings.hosts;
  if (!entry?.pin) throw new Error("The example has no host.");
  using preparation = new Preparation(settings, { signal: new AbortController().signal, warn: console.warn });
  const plan = await preparation.plan(entry, settings.plugin, [], foldersUnder(mkdtempSync(join(base, "neovim"))));
  const letters = FORTY_STEPS.map(([key, text]): Step => [key, text.replace("┃  ", ">")]);
  const editor = onNeovim(entry.pin.wanted);
  const step = {
    fence: await ourSteps(editor, "fence"),
    floor: (await onDriver("floor", plan, letters, { boot: [...BOOT, ["O>", "INSERT"]] })).stepsMs,
    window: await ourSteps(editor, "window"),
  };
  const scenario = { floor: [] as number[], "the scenario": [] as number[], "the whole command": [] as number[] };
  for (let round = 0; round < rounds; round++) {
    scenario.floor.push((await onDriver("floor", plan, TICKS, { boot: BOOT })).totalMs);
    const { totalMs, records } = await ourCli(base, ["--grep", "mapping"], "", EXAMPLE);
    scenario["the scenario"].push(records[0]?.durationMs ?? Number.NaN);
    scenario["the whole command"].push(totalMs);
  }
  return { step, scenario };
}
