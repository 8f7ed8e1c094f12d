// Turns what the mouse did into calls on the text that it pointed at.
import type { Position } from "../../../types/app.js";
import type { Screen } from "../../../types/screen.js";
import { spanText, wholeScreen } from "../../terminal/area.ts";
import type { MouseEvent } from "../../terminal/mouse.ts";
import { findText } from "../../terminal/text.ts";
import { literal } from "./script.ts";

const WHEELS: Record<string, string> = { up: "up", down: "down", wheelLeft: "left", wheelRight: "right" };
const DOUBLE_CLICK_MS = 400;

const cellAt = ({ col, row }: Position) => `app.screen.region(${literal({ col, row, cols: 1, rows: 1 })})`;

/** The word under the pointer, or else the phrase if only that is unique. Where there is no text, the cell. */
function targetAt(screen: Screen, { col, row }: Position): string {
  const isBlank = (at: number) => (screen.cells[row]?.[at]?.text ?? " ") === " ";
  const around = (ends: (at: number, step: number) => boolean) => {
    let [from, to] = [col, col];
    while (!ends(from - 1, -1)) from--;
    while (!ends(to, 1)) to++;
    const text = spanText(screen, { row, from, to });
    const matches = findText(screen, wholeScreen(screen), text);
    const index = matches.findIndex(([span]) => span?.row === row && span.from === from);
    return { code: `app.screen.getByText(${literal(text)})`, index, isUnique: matches.length === 1 };
  };
  const cell = cellAt({ col, row });
  if (isBlank(col)) return cell;
  const word = around(isBlank);
  const unique = [word, around((at, step) => isBlank(at) && isBlank(at + step))].find(({ isUnique }) => isUnique);
  return unique?.code ?? (word.index < 0 ? cell : `${word.code}.nth(${word.index})`);
}

interface Made {
  /** Of what can be repeated, all but the count. */
  kind: string;
  target: string;
  count: number;
  at: number;
}

/** A statement, and whether it takes the place of the one before it. */
export type Pointed = { code: string; replaces: boolean };

export class Pointing {
  #pressed: { event: MouseEvent; target: string } | undefined;
  #made: Made | undefined;

  /** Anything else has come between. */
  interrupt(): void {
    this.#made = undefined;
  }

  #repeat(kind: string, target: string, withinMs: number): Made {
    const now = performance.now();
    const last = this.#made;
    const again = last?.kind === kind && now - last.at < withinMs;
    this.#made = again ? { ...last, count: last.count + 1, at: now } : { kind, target, count: 1, at: now };
    return this.#made;
  }

  /** `screen` is the one from before the event. With `pressOnly`, the program hears of no release. */
  add(event: MouseEvent, screen: Screen, pressOnly: boolean): Pointed | undefined {
    const { action, button, col, row } = event;
    const modifiers = event.modifiers?.length ? event.modifiers : undefined;
    const kind = literal({ button, col, row, modifiers });
    const call = (target: string, name: string, ...given: string[]) =>
      `await ${target}.${name}(${given.filter((text) => text !== "{}").join(", ")});`;
    const direction = WHEELS[button];
    if (direction) {
      const { target, count } = this.#repeat(kind, targetAt(screen, event), Number.POSITIVE_INFINITY);
      const notches = count > 1 || modifiers ? [`${count}`] : [];
      return {
        code: call(target, "scroll", literal(direction), ...notches, literal({ modifiers })),
        replaces: count > 1,
      };
    }
    if (action === "press") this.#pressed = { event, target: targetAt(screen, event) };
    const pressed = this.#pressed;
    if (!pressed || !(action === "release" || (action === "press" && pressOnly))) return undefined;
    this.#pressed = undefined;
    if (pressed.event.col !== col || pressed.event.row !== row) {
      // A drag selects from cell to cell.
      this.interrupt();
      return { code: call(cellAt(pressed.event), "dragTo", cellAt(event), literal({ modifiers })), replaces: false };
    }
    const { target, count } = this.#repeat(kind, pressed.target, DOUBLE_CLICK_MS);
    const own = pressed.event.button;
    const options = { button: own === "left" ? undefined : own, count: count > 1 ? count : undefined, modifiers };
    return { code: call(target, "click", literal(options)), replaces: count > 1 };
  }
}
