import type { Screen } from "../../types/screen.js";
import { type Emulator, replayFrames } from "../terminal/emulator.ts";

interface Span {
  recording: string;
  emulator: Emulator;
  /** How many of the recording's entries came before it. */
  from: number;
}

/** Every frame of a session. None is kept: the recordings are played again for whoever asks. */
export class FrameHistory {
  #spans: Span[] = [];

  /** For a start of the host, once it is ready. */
  add(recording: string, emulator: Emulator): void {
    this.#spans.push({ recording, emulator, from: emulator.entries });
  }

  /** Makes the history begin now. */
  restart(): void {
    this.#spans = this.#spans.slice(-1).map((span) => ({ ...span, from: span.emulator.entries }));
  }

  /** Tells of each frame so far, and of those that the running host still draws. It may tell of one twice. */
  async follow(listener: (screen: Screen) => void): Promise<void> {
    this.#spans.at(-1)?.emulator.onFrame(listener);
    for (const { recording, from } of this.#spans) await replayFrames(recording, from, listener);
  }
}
