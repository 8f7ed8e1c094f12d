import type { MouseOptions, Position } from "../../types/app.js";
import type { Modes } from "../../types/screen.js";
import { Fault } from "../base/errors.ts";

const BUTTONS = { left: 0, middle: 1, right: 2, up: 64, down: 65, wheelLeft: 66, wheelRight: 67 };
const MODIFIERS = { shift: 4, alt: 8, ctrl: 16 };
const MOTION = 32;
const RELEASE = 3;
/** The size of a cell that the driver reports. */
export const CELL = { width: 9, height: 18 };

export interface MouseEvent extends Position, Pick<MouseOptions, "modifiers"> {
  action: "hover" | "press" | "drag" | "release";
  button: keyof typeof BUTTONS;
}

const REPORTED: Record<Modes["mouse"], MouseEvent["action"][]> = {
  off: [],
  press: ["press"],
  click: ["press", "release"],
  drag: ["press", "release", "drag"],
  motion: ["press", "release", "drag", "hover"],
};

/** The bytes for an event, or nothing if the program did not ask for events of its kind. */
export function encodeMouse(event: MouseEvent, { mouse, mouseEncoding }: Modes): Uint8Array | undefined {
  if (mouse === "off") throw new Fault("The host has not turned the mouse on, so a terminal would send it nothing.");
  const { action, col, row } = event;
  if (!REPORTED[mouse].includes(action)) return undefined;
  const sgr = mouseEncoding.startsWith("sgr");
  const button = action === "hover" || (action === "release" && !sgr) ? RELEASE : BUTTONS[event.button];
  const held = (event.modifiers ?? []).reduce((sum, name) => sum | MODIFIERS[name], 0);
  const code = button | held | (action === "hover" || action === "drag" ? MOTION : 0);
  const pixels = mouseEncoding === "sgr-pixels";
  const x = pixels ? Math.floor((col + 0.5) * CELL.width) : col + 1;
  const y = pixels ? Math.floor((row + 0.5) * CELL.height) : row + 1;
  if (sgr) return Buffer.from(`\x1b[<${code};${x};${y}${action === "release" ? "m" : "M"}`);
  if (mouseEncoding === "urxvt") return Buffer.from(`\x1b[${code + 32};${x};${y}M`);
  if (mouseEncoding === "default" && Math.max(x, y) > 223) {
    throw new Fault(`The host's mouse encoding cannot express column ${col}, row ${row}.`);
  }
  return Buffer.from(
    `\x1b[M${String.fromCharCode(code + 32, x + 32, y + 32)}`,
    mouseEncoding === "utf8" ? "utf8" : "latin1",
  );
}

/** The reverse: `code`, `x` and `y` are a report's three numbers. */
export function mouseEventOf(code: number, x: number, y: number, released: boolean): MouseEvent {
  const bare = code & ~(MOTION | MODIFIERS.shift | MODIFIERS.alt | MODIFIERS.ctrl);
  const button = (Object.keys(BUTTONS) as MouseEvent["button"][]).find((name) => BUTTONS[name] === bare);
  const modifiers = (Object.keys(MODIFIERS) as (keyof typeof MODIFIERS)[]).filter((name) => code & MODIFIERS[name]);
  let action: MouseEvent["action"] = released || !button ? "release" : "press";
  if (code & MOTION) action = button ? "drag" : "hover";
  return { action, button: button ?? "left", col: x - 1, row: y - 1, modifiers };
}
