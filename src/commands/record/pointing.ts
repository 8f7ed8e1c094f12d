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

interface Target {
  code: string;
  /** Given when the locator's middle is not what was pointed at. */
  position?: Position;
}

/** The word under the pointer, or else the phrase if only that is unique. Where there is no text, the cell. */
function targetAt(screen: Screen, { col, row }: Position): Target {
  const textAt = (at: number) => screen.cells[row]?.[at]?.text ?? " ";
  const isBlank = (at: number) => textAt(at) === " ";
  const around = (ends: (at: number, step: number) => boolean) => {
    let [from, to] = [col, col];
    while (!ends(from - 1, -1)) from--;
    while (!ends(to, 1)) to++;
    const text = spanText(screen, { row, from, to });
    const matches = findText(screen, wholeScreen(screen), text);
    const index = matches.findIndex(([span]) => span?.row === row && span.from === from);
    const middle = Math.floor((from + to - 1) / 2);
    const between = spanText(screen, { row, from: Math.min(col, middle), to: Math.max(col, middle) + 1 });
    const position = col === middle || /^[\p{L}\p{N}]+$/u.test(between) ? undefined : { col: col - from, row: 0 };
    return { code: `app.screen.getByText(${literal(text)})`, position, index, isUnique: matches.length === 1 };
  };
  const cell = { code: cellAt({ col, row }) };
  if (isBlank(col)) return cell;
  const word = around(isBlank);
  const unique = [word, around((at, step) => isBlank(at) && isBlank(at + step))].find(({ isUnique }) => isUnique);
  return unique ?? (word.index < 0 ? cell : { ...word, code: `${word.code}.nth(${word.index})` });
}

interface Made {
  /** Of what can be repeated, all but the count. */
  kind: string;
  target: Target;
  count: number;
  at: number;
}

/** A statement, and whether it takes the place of the one before it. */
export type Pointed = { code: string; replaces: boolean };

export class Pointing {
  #pressed: { event: MouseEvent; target: Target } | undefined;
  #made: Made | undefined;

  /** Anything else has come between. */
  interrupt(): void {
    this.#made = undefined;
  }

  #repeat(kind: string, target: Target, withinMs: number): Made {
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
      const { code, position } = target;
      const notches = count > 1 || modifiers || position ? [`${count}`] : [];
      return {
        code: call(code, "scroll", literal(direction), ...notches, literal({ position, modifiers })),
        replaces: count > 1,
      };
    }
    if (action === "press") this.#pressed = { event, target: targetAt(screen, event) };
    const pressed = this.#pressed;
    if (!pressed || !(action === "release" || (action === "press" && pressOnly))) return undefined;
    this.#pressed = undefined;
    const held = pressed.event.button === "left" ? undefined : pressed.event.button;
    if (pressed.event.col !== col || pressed.event.row !== row) {
      // A drag selects from cell to cell.
      this.interrupt();
      return {
        code: call(cellAt(pressed.event), "dragTo", cellAt(event), literal({ button: held, modifiers })),
        replaces: false,
      };
    }
    const { target, count } = this.#repeat(kind, pressed.target, DOUBLE_CLICK_MS);
    const options = { position: target.position, button: held, count: count > 1 ? count : undefined, modifiers };
    return { code: call(target.code, "click", literal(options)), replaces: count > 1 };
  }
}
