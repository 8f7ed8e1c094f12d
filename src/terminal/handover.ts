import type { Screen, Viewport } from "../../types/screen.js";
import { sleep } from "../base/time.ts";
import { type Gesture, GestureReader } from "./gestures.ts";
import { type Footnote, Painter } from "./painter.ts";
import type { Terminal } from "./terminal.ts";

const POLL_MS = 8;

/** The terminal that the author sits at. */
export interface UserTerminal {
  size(): Viewport;
  write(text: string): void;
  /** Gives every byte as it is typed, until it is disposed of. */
  listen(receive: (bytes: Uint8Array) => void): Disposable;
}

/** Has the author's terminal for as long as `use` takes. */
export type Lender = (use: (user: UserTerminal) => Promise<void>) => Promise<void>;

export interface Overlay extends Footnote {
  /** Where it would cover the host, it goes at the first key. */
  passing?: boolean;
}

export interface HandoverOptions {
  /** Whether the host is resized with the author's window. */
  followsWindow: boolean;
  signal: AbortSignal;
  /** Gets what the author does, in place of the host. */
  take?(gesture: Gesture): Promise<"leave" | undefined>;
  /** Gets each new size of the window. */
  resized?(size: Viewport): Promise<void>;
  /** Our own lines, at the foot of the window. It is asked before each painting. */
  overlay?(): Overlay;
}

/** Gives the author's input to the host, or to whoever takes it. */
class Passage {
  hasPassedKeys = false;
  #terminal: Terminal;
  #take: HandoverOptions["take"];
  #reader = new GestureReader();
  #typed: Uint8Array[] = [];

  constructor(terminal: Terminal, take: HandoverOptions["take"]) {
    this.#terminal = terminal;
    this.#take = take;
  }

  receive = (bytes: Uint8Array) => void this.#typed.push(bytes);

  /** Gives false when the author leaves. */
  async flush(): Promise<boolean> {
    const typed = this.#typed.splice(0);
    try {
      if (!this.#take) await this.#terminal.write(Buffer.concat(typed));
      for (const gesture of this.#take ? typed.flatMap((bytes) => this.#reader.add(bytes)) : []) {
        this.hasPassedKeys ||= gesture.type === "key";
        if (await this.#take?.(gesture)) return false;
      }
    } catch (error) {
      if (!this.#terminal.exit) throw error;
    }
    return true;
  }
}

/** Shows the host to the author and passes on their input, until it exits. Their terminal is restored however it ends. */
export async function handOver(terminal: Terminal, user: UserTerminal, options: HandoverOptions): Promise<void> {
  const { emulator } = terminal;
  const painter = new Painter();
  const passage = new Passage(terminal, options.take);
  using _input = user.listen(passage.receive);
  let frame = emulator.screen;
  using _frames = emulator.onFrame((screen) => {
    frame = screen;
  });
  let window = user.size();
  let painted: [Screen, string] | undefined;
  const overlayOf = (): Overlay | undefined => {
    const overlay = options.overlay?.();
    const covers = frame.rows + (overlay?.lines.length ?? 0) > window.rows;
    return overlay?.passing && covers && passage.hasPassedKeys ? undefined : overlay;
  };
  user.write(painter.begin());
  try {
    for (; !terminal.exit; await sleep(POLL_MS, options.signal)) {
      const size = user.size();
      if (!Bun.deepEquals(size, window)) {
        await options.resized?.(size);
        window = size;
        painted = undefined;
        user.write(painter.clear());
      }
      if (options.followsWindow && (emulator.screen.cols !== size.cols || emulator.screen.rows !== size.rows))
        await terminal.resize(size);
      if (!(await passage.flush())) return;
      await terminal.sync();
      if (!painted) frame = emulator.screen;
      const overlay = overlayOf();
      const drawn = JSON.stringify(overlay ?? null);
      if (painted?.[0] !== frame || painted[1] !== drawn)
        user.write(painter.paint(frame, emulator.watcher.modes, size, overlay));
      painted = [frame, drawn];
    }
  } finally {
    user.write(painter.end());
  }
}
