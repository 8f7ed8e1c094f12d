// The text that a plugin adds to a request, and the component that each line comes from.

import { diffArrays } from "../../../vendor/diff.js";
import { parseTable } from "../../base/tables.ts";
import type { Piece } from "../../evidence/footprint.ts";
import { toolNameOf } from "../../model/cache.ts";
import type { Passage } from "../../model/conversation.ts";
import { type Observed, shapeOf } from "./observed.ts";

export type Addition = Pick<Piece, "component" | "where" | "added" | "removed">;

type Line = { text: string; passage: Passage; key: string };
/** Shorter lines are in many texts by chance. */
const TELLING_LENGTH = 8;

const linesOf = (request: Passage[]): Line[] =>
  request.flatMap((passage) =>
    passage.text
      .split("\n")
      .filter((text) => text.trim())
      .map((text) => ({ text, passage, key: `${toolNameOf(passage) ?? ""} ${shapeOf(text)}` })),
  );

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return value.split("\n");
  return value && typeof value === "object" ? Object.values(value).flatMap(textsIn) : [];
}

export const linesGivenBy = ({ output = "" }: Observed["hooks"][number]) =>
  [...textsIn(parseTable(output)), ...output.split("\n")]
    .map((line) => line.trim())
    .filter(({ length }) => length >= TELLING_LENGTH);

/** Gives the component that a line names as an entry of a list, or the hook that gave it. */
function ownersBy({ components, hooks, tools }: Observed): (line: Line) => string | undefined {
  const listed = components.filter(({ kind }) => /^(skill|command|agent|prompt)$/.test(kind));
  const said = hooks.map((hook) => ({ event: hook.event, output: hook.output ?? "", lines: linesGivenBy(hook) }));
  return ({ text, passage }) => {
    const line = text.trim();
    const tool = toolNameOf(passage);
    const [, entry] = /^(?:- |<(?:name|id)>)([\w.:-]*\w)/.exec(line) ?? [];
    const named = entry && listed.find(({ name }) => name === entry || name.endsWith(`:${entry}`));
    if (named) return `${named.kind} ${named.name}`;
    const server = components.find(
      ({ kind, name }) => kind === "mcp" && /^#+ (?:\S*:)?(\S+)$/.exec(line)?.[1] === name,
    );
    if (server) return `mcp ${server.name}`;
    if (tool || tools.includes(line)) return `tool ${tool ?? line}`;
    const givers = said.filter(
      ({ output, lines }) =>
        line.length >= TELLING_LENGTH &&
        (output.includes(line.slice(0, 60)) || lines.some((one) => line.includes(one))),
    );
    // Several may say the same, and a host may put the event before it.
    const hook = givers.find(({ event }) => line.startsWith(event)) ?? givers[0];
    return hook ? `hook ${hook.event}` : undefined;
  };
}

/** A line that names nothing goes with the one above it, or else below, up to the end of an entry or a passage. */
function spreadOwners(lines: Line[], owners: (string | undefined)[]): string[] {
  let block = 0;
  const blocks = lines.map(({ passage, text }, index) => {
    const above = lines[index - 1];
    const beginsEntry =
      /^\s*<(skill|agent)>/.test(text) || (text.startsWith("- ") && !owners[index]?.startsWith("hook "));
    if (
      above?.passage !== passage ||
      (beginsEntry && (owners[index] || owners[index + 1])) ||
      /^\s*<\/(skill|agent)>/.test(above.text)
    )
      block++;
    return block;
  });
  return lines.map(({ passage }, index) => {
    const own = (owner: string | undefined, at: number) => !!owner && blocks[at] === blocks[index];
    const nearest = owners.slice(0, index + 1).findLast(own) ?? owners.find(own);
    return nearest ?? (/^(user|system|developer)$/.test(passage.title) ? "messages" : passage.title);
  });
}

/** `earlier` has what an earlier request of the same run had already, which is left out. */
export function additionsOf(own: Passage[], bare: Passage[], run: Observed, earlier: Addition[] = []): Addition[] {
  const [ownLines, bareLines] = [linesOf(own), linesOf(bare)];
  const changes = diffArrays(bareLines, ownLines, { comparator: (a, b) => a.key === b.key });
  const known = { added: [] as string[], removed: [] as string[] };
  for (const side of ["added", "removed"] as const)
    known[side] = earlier.flatMap((addition) => addition[side].split("\n").map(shapeOf));
  const isNew = (side: keyof typeof known) => (line: Line) => {
    const index = known[side].indexOf(shapeOf(line.text));
    return index < 0 || !known[side].splice(index, 1);
  };
  const ownerOf = ownersBy(run);
  const additions: Addition[] = [];
  const add = (component: string, { passage, text }: Line, side: keyof typeof known) => {
    const where = passage.title;
    const begun = additions.find((one) => one.component === component && one.where === where);
    const addition = begun ?? { component, where, added: "", removed: "" };
    if (!begun) additions.push(addition);
    addition[side] += `${addition[side] && "\n"}${text}`;
  };
  for (const [index, { added, removed, value }] of changes.entries()) {
    if (removed && !changes[index + 1]?.added)
      for (const line of value.filter(isNew("removed"))) add(line.passage.title, line, "removed");
    if (!added) continue;
    const lines = value.filter(isNew("added"));
    const owners = spreadOwners(lines, lines.map(ownerOf));
    for (const [at, line] of lines.entries()) add(`${owners[at]}`, line, "added");
    const replaced = changes[index - 1]?.removed ? (changes[index - 1]?.value ?? []) : [];
    for (const line of replaced.filter(isNew("removed"))) add(owners[0] ?? line.passage.title, line, "removed");
  }
  return additions;
}

/** The first line that differs between what the plugin adds in two sessions. One that only one has may have come late. */
export function differenceOf(first: Addition[], second: Addition[]) {
  const flat = (additions: Addition[]) =>
    additions.flatMap(({ added, where }) => added.split("\n").map((text) => ({ text, where })));
  const [a, b] = [flat(first), flat(second)];
  const index = a.findIndex(({ text }, at) => text !== b[at]?.text);
  const [one, other] = [a[index], b[index]];
  if (!one || !other) return null;
  const isLacking =
    a.length !== b.length && (b.some(({ text }) => text === one.text) || a.some(({ text }) => text === other.text));
  return isLacking ? null : { where: one.where, first: one.text, second: other.text };
}
