import { Failure } from "../base/errors.ts";
import type { Execution } from "./execution.ts";
import { observe } from "./observe.ts";

const MOST_MOVES = 30;

/** A row is the title, then after a wide gap its keys or its category. */
const titleOf = (row: string | undefined) => row?.split(/ {2,}/)[0];

/** Enter goes only to a row that is seen selected and has exactly this title. */
export async function runCommand(execution: Execution, title: string): Promise<void> {
  const { host } = execution.setup.plan;
  const palette = host.palette ?? execution.lacks("command palette");
  const { input } = execution.session.running;
  const see = (wanted: (selected: string | undefined, listed: boolean) => boolean) =>
    observe(execution, (screen) => {
      const selected = palette.selected(screen);
      // Once in the search field, and once in the list.
      const listed = screen.lines.filter((line) => line.includes(title)).length > 1;
      return { pass: wanted(selected, listed), part: selected, selected };
    });
  const refuse = (why: string) => new Failure("body", `command(${JSON.stringify(title)}): ${why}. Enter was not sent.`);

  await input.keys(palette.open);
  if (!(await see((selected) => selected !== undefined)).pass) throw refuse("the palette did not open");
  await input.type(title);
  let row = await see((selected, listed) => !!selected && listed);
  const passed = new Set<string | undefined>();
  while (row.pass && titleOf(row.selected) !== title && !passed.has(row.selected) && passed.size < MOST_MOVES) {
    const previous = row.selected;
    passed.add(previous);
    await input.keys("<Down>");
    row = await see((selected) => selected !== previous);
  }
  if (!row.pass || titleOf(row.selected) !== title) {
    throw refuse(
      `no command with that title was seen selected${row.selected ? `; the selected one is "${titleOf(row.selected)}"` : ""}`,
    );
  }
  await input.keys("<CR>");
}
