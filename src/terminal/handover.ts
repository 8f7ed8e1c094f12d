import type { Screen, Viewport } from "../../types/screen.js";
import { sleep } from "../base/time.ts";
import { Painter } from "./painter.ts";
import type { Terminal } from "./terminal.ts";

const POLL_MS = 8;

/** The terminal that the author sits at. */
export interface UserTerminal {
  size(): Viewport;
  write(text: string): void;
  /** Gives every byte as it is typed, until it is disposed of. */
  listen(receive: (bytes: Uint8Array) => void): Disposable;
}

export interface HandoverOptions {
  /** Whether the host is resized with the author's window. */
  followsWindow: boolean;
  signal: AbortSignal;
}

/** Shows the host to the author and passes on their input, until it exits. Their terminal is restored however it ends. */
export async function handOver(terminal: Terminal, user: UserTerminal, options: HandoverOptions): Promise<void> {
  const { emulator } = terminal;
  const painter = new Painter();
  const typed: Uint8Array[] = [];
  using _input = user.listen((bytes) => typed.push(bytes));
  let frame: Screen | undefined = emulator.screen;
  using _frames = emulator.onFrame((screen) => {
    frame = screen;
  });
  let window: Viewport | undefined;
  user.write(painter.begin());
  try {
    for (; !terminal.exit; await sleep(POLL_MS, options.signal)) {
      const size = user.size();
      if (!Bun.deepEquals(size, window)) {
        const { cols, rows } = emulator.screen;
        if (options.followsWindow && !Bun.deepEquals(size, { cols, rows })) await terminal.resize(size);
        window = size;
        frame = emulator.screen;
        user.write(painter.clear());
      }
      await terminal.write(Buffer.concat(typed.splice(0))).catch((error) => {
        if (!terminal.exit) throw error;
      });
      await terminal.sync();
      if (frame) user.write(painter.paint(frame, emulator.watcher.modes, size));
      frame = undefined;
    }
  } finally {
    user.write(painter.end());
  }
}
