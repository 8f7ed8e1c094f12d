import type { CheckpointRecord, SourceLine } from "../../evidence/schema.ts";
import type { DiffLine } from "../diff.ts";
import type { Facts, PageResult } from "./data.ts";
import { arrowKeys, badge, h, inSeconds, markCurrent } from "./dom.ts";
import { mountReplay, type Player } from "./replay.ts";

const STEP_LABELS = {
  passed: "✓ check",
  failed: "✗ check",
  checkpoint: "check",
  request: "model",
  http: "http",
  input: "input",
};

let mounted: Promise<Player> | undefined;

const sourceLine = (source: SourceLine | undefined) =>
  source &&
  h(
    "p",
    { class: "source" },
    h("span", { title: source.file }, `${source.file.split("/").at(-1)}:${source.line}`),
    h("code", {}, source.text),
  );

function checkpointView(checkpoint: CheckpointRecord, diff: DiffLine[]): HTMLElement {
  const kinds = { "-": "expected", "+": "received", " ": "same" };
  const legend = h("span", { class: "muted" }, "- expected  + received\n");
  const body = diff.length
    ? [legend, ...diff.map(({ sign, text }) => h("span", { class: kinds[sign] }, `${sign} ${text}\n`))]
    : [`${checkpoint.target} ${checkpoint.matcher} ${JSON.stringify(checkpoint.expected)}`];
  const caveat =
    checkpoint.alreadyTrue && h("p", { class: "muted" }, "This was already true before the inputs that precede it.");
  return h("div", {}, sourceLine(checkpoint.source), h("pre", { class: "diff" }, ...body), caveat);
}

function factsView(
  { host, platform, driver, plugin, cleanupErrors }: Facts,
  { record, hostState }: PageResult,
): HTMLElement {
  const digests = (files: Record<string, string>) =>
    Object.entries(files)
      .map(([path, digest]) => `${digest}  ${path}`)
      .join("\n");
  const facts = {
    Host: `${host.kind} ${host.version ?? host.pin ?? ""} (${host.source ?? "not found"}) on ${platform}`,
    Binary: host.binary && `${host.binary}\n${host.sha256}`,
    "At the end": hostState,
    Driver: driver && `${driver.version}\n${driver.sha256}`,
    Plugin: plugin ? `${plugin.name}@${plugin.version}\n${plugin.tarballSha256}` : "none",
    Install:
      record.install &&
      `${record.install}; ${record.installedMatches ? "the installed files match the tarball" : "not verified"}`,
    Files: plugin && digests(plugin.files),
    Probes: digests(record.probes),
    Provider: record.providersDisabled ? "disabled" : record.provider,
    Settling: record.settle,
    Time: record.startupMs !== null && `${inSeconds(record.startupMs)} start-up, ${inSeconds(record.bodyMs ?? 0)} body`,
    Strays: record.strays.map(({ pid, command }) => `${pid} ${command}`).join("\n") || "none",
    "Cleanup errors": cleanupErrors.join("\n") || "none",
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  return h("details", { class: "card", open: "" }, h("summary", {}, "Receipt"), h("dl", {}, ...rows));
}

/** One scenario on one host. It opens at its failure, or else at its last step. */
export function detailView(title: string, result: PageResult, facts: Facts): HTMLElement {
  const { record } = result;
  const screen = h("div", { class: "replay" }, !result.replay && h("p", { class: "muted" }, "There is no recording."));
  const aside = h("div", { class: "step-detail", "aria-live": "polite" });
  const timeline = h("ol", { class: "timeline", "aria-label": "Steps" });
  void mounted?.then((player) => player.dispose());
  const player = result.replay ? mountReplay(result.replay, screen) : undefined;
  mounted = player;

  const addStep = (kind: string, text: string, status: string, atMs: number, detail?: () => Node | undefined) => {
    const time = Number.isFinite(atMs) ? inSeconds(atMs) : "";
    const button = h(
      "button",
      { class: status },
      h("span", { class: "kind" }, kind),
      h("span", { class: "what", title: text }, text),
      h("span", { class: "muted" }, time),
    );
    button.addEventListener("click", async () => {
      markCurrent(timeline, button);
      aside.replaceChildren(detail?.() ?? "");
      const ready = await player;
      if (player !== mounted) return;
      await ready?.pause();
      // Half a millisecond on, so that output of the same instant is included.
      await ready?.seek(Math.min(atMs + 0.5, 1e9) / 1000);
    });
    timeline.append(h("li", {}, button));
    return button;
  };
  let opening: HTMLElement | undefined;
  for (const { kind, text, atMs, checkpoint: index = -1 } of record.steps) {
    const checkpoint = record.checkpoints[index];
    const label = STEP_LABELS[checkpoint?.status ?? kind];
    opening = addStep(
      label,
      text,
      checkpoint?.status ?? kind,
      atMs,
      () => checkpoint && checkpointView(checkpoint, result.diffs[index] ?? []),
    );
  }
  opening = [...timeline.querySelectorAll<HTMLElement>(".failed")].at(-1) ?? opening;
  if (record.error && !record.checkpoints.some(({ status }) => status === "failed")) {
    opening = addStep("✗ end", record.error.kind ?? "error", "failed", Number.POSITIVE_INFINITY, () =>
      sourceLine(record.error?.source),
    );
  }
  arrowKeys(timeline);
  opening?.click();

  return h(
    "section",
    { class: "detail" },
    h("h2", {}, badge(record.status), record.name, h("span", { class: "muted" }, `on ${title}`)),
    result.headline && h("pre", { class: `message ${record.status}` }, result.headline),
    ...(record.furtherErrors ?? []).map(({ message }) => h("pre", { class: "message failed" }, `Also: ${message}`)),
    ...record.warnings.map((warning) => h("pre", { class: "message" }, warning)),
    opening &&
      h("div", { class: "steps-and-replay" }, h("div", { class: "card steps" }, timeline), h("div", {}, aside, screen)),
    factsView(facts, result),
  );
}
