import type { IParser } from "@xterm/headless";
import type { Cursor, Frames, Modes } from "../../types/screen.js";

const MOUSE: Record<number, Modes["mouse"]> = { 9: "press", 1000: "click", 1002: "drag", 1003: "motion" };
const ENCODINGS: Record<number, Modes["mouseEncoding"]> = {
  1005: "utf8",
  1006: "sgr",
  1015: "urxvt",
  1016: "sgr-pixels",
};
const FLAGS = {
  1: "applicationCursorKeys",
  25: "cursorVisible",
  47: "alternateScreen",
  1004: "focusReporting",
  1047: "alternateScreen",
  1049: "alternateScreen",
  2004: "bracketedPaste",
} as const;
const SHAPES: Cursor["shape"][] = ["block", "block", "block", "underline", "underline", "bar", "bar"];
const AUTO_WRAP = 7;
const SYNCHRONIZED_OUTPUT = 2026;
const MODIFY_OTHER_KEYS = 4;
const ON_AT_FIRST = [AUTO_WRAP, 25];
/** By DECSTR: cursor keys, origin, wrapping, the cursor, reverse wrapping, the keypad and margins. */
const SOFTLY_RESET = [1, 6, AUTO_WRAP, 25, 45, 66, 69];

export const FRESH_MODES: Readonly<Modes> = {
  alternateScreen: false,
  mouse: "off",
  mouseEncoding: "default",
  bracketedPaste: false,
  focusReporting: false,
  applicationCursorKeys: false,
  keyboardFlags: 0,
  modifyOtherKeys: 0,
  cursorVisible: true,
  cursorShape: "block",
  other: [],
};

/** Follows the modes and the frame marks in a program's output. */
export class ModeWatcher {
  frameOpen = false;
  #frames: Frames = { count: 0, fullClears: 0, unbalanced: 0 };
  #modes: Modes = { ...FRESH_MODES };
  /** The kitty protocol keeps a stack for each screen. */
  #stacks = { main: [0], alternate: [0] };
  /** By XTSAVE. */
  #saved = new Map<number, boolean>();
  #onMark: (mark: "begin" | "end") => void;

  constructor(parser: IParser, onMark: (mark: "begin" | "end") => void) {
    this.#onMark = onMark;
    const on = (id: Parameters<IParser["registerCsiHandler"]>[0], handle: (params: number[]) => void) =>
      parser.registerCsiHandler(id, (params) => {
        handle(params.flat());
        return false;
      });
    for (const final of ["h", "l"]) {
      on({ prefix: "?", final }, (modes) => {
        for (const mode of modes) this.#set(mode, final === "h");
      });
    }
    on({ prefix: ">", final: "u" }, ([flags = 0]) => this.#stack.push(flags));
    on({ prefix: "<", final: "u" }, ([n]) => this.#stack.splice(-(n || 1)));
    on({ prefix: "=", final: "u" }, ([flags = 0, how]) => {
      const now = this.#stack.pop() ?? 0;
      const [set, add, remove] = [flags, now | flags, now & ~flags];
      this.#stack.push([set, set, add, remove][how ?? 0] ?? set);
    });
    // With no parameter, xterm resets every resource.
    on({ prefix: ">", final: "m" }, ([resource, level]) => {
      if (resource === MODIFY_OTHER_KEYS) this.#modes.modifyOtherKeys = level ?? 0;
      else if (!resource && level === undefined) this.#modes.modifyOtherKeys = 0;
    });
    on({ prefix: ">", final: "n" }, ([resource]) => {
      if (resource === MODIFY_OTHER_KEYS) this.#modes.modifyOtherKeys = 0;
    });
    on({ prefix: "?", final: "s" }, (modes) => {
      for (const mode of modes) this.#saved.set(mode, this.#isSet(mode));
    });
    on({ prefix: "?", final: "r" }, (modes) => {
      for (const mode of modes) this.#set(mode, this.#saved.get(mode) ?? ON_AT_FIRST.includes(mode));
    });
    on({ intermediates: "!", final: "p" }, () => {
      for (const mode of SOFTLY_RESET) this.#set(mode, ON_AT_FIRST.includes(mode));
      this.#modes.cursorShape = FRESH_MODES.cursorShape;
      this.#modes.modifyOtherKeys = FRESH_MODES.modifyOtherKeys;
    });
    on({ intermediates: " ", final: "q" }, ([style = 0]) => {
      this.#modes.cursorShape = SHAPES[style] ?? "block";
    });
    on({ final: "J" }, ([extent]) => {
      if (extent === 2) this.#frames.fullClears++;
    });
    parser.registerEscHandler({ final: "c" }, () => {
      this.#frames.fullClears++;
      this.#modes = { ...FRESH_MODES };
      this.#stacks = { main: [0], alternate: [0] };
      return false;
    });
  }

  get #stack(): number[] {
    return this.#modes.alternateScreen ? this.#stacks.alternate : this.#stacks.main;
  }

  #isSet(mode: number): boolean {
    const modes = this.#modes;
    if (mode === SYNCHRONIZED_OUTPUT) return this.frameOpen;
    if (mode in MOUSE) return modes.mouse === MOUSE[mode];
    if (mode in ENCODINGS) return modes.mouseEncoding === ENCODINGS[mode];
    if (mode in FLAGS) return modes[FLAGS[mode as keyof typeof FLAGS]];
    return modes.other.includes(mode) !== (mode === AUTO_WRAP);
  }

  #set(mode: number, on: boolean): void {
    const modes = this.#modes;
    const [mouse, encoding] = [MOUSE[mode], ENCODINGS[mode]];
    if (mode === SYNCHRONIZED_OUTPUT) {
      const balanced = on !== this.frameOpen;
      this.frameOpen = on;
      if (!balanced) this.#frames.unbalanced++;
      else if (!on) this.#frames.count++;
      if (balanced) this.#onMark(on ? "begin" : "end");
    } else if (mouse) modes.mouse = on ? mouse : "off";
    else if (encoding) {
      if (on || modes.mouseEncoding === encoding) modes.mouseEncoding = on ? encoding : "default";
    } else if (mode in FLAGS) modes[FLAGS[mode as keyof typeof FLAGS]] = on;
    else {
      const rest = modes.other.filter((other) => other !== mode);
      modes.other = on === (mode === AUTO_WRAP) ? rest : [...rest, mode].sort((a, b) => a - b);
    }
  }

  get modes(): Modes {
    return { ...this.#modes, keyboardFlags: this.#stack.at(-1) ?? 0 };
  }

  get frames(): Frames {
    return { ...this.#frames, unbalanced: this.#frames.unbalanced + Number(this.frameOpen) };
  }
}
