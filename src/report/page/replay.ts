import { h, unpack } from "./dom.ts";

interface Player {
  seek(seconds: number): Promise<unknown>;
  play(): Promise<unknown>;
  pause(): Promise<unknown>;
  getCurrentTime(): Promise<number> | number;
  dispose(): void;
}

declare const AsciinemaPlayer: { create(source: { data: string }, element: HTMLElement, options: object): Player };

const FOLLOW_MS = 50;

/** The player of one recording. It is made only when it is first needed. */
export class Replay {
  readonly element = h("div", { class: "replay" });
  #packed: string;
  #player: Promise<Player> | undefined;
  #following: ReturnType<typeof setInterval> | undefined;
  /** Counts the orders, since one may be overtaken by the next while it waits. */
  #orders = 0;

  constructor(packed: string) {
    this.#packed = packed;
  }

  /** Shows a moment. `onMove` is told whenever the player gets to another, by playing or by its own bar. */
  async show(atMs: number, playing: boolean, onMove: (atMs: number) => void): Promise<void> {
    this.stop();
    const order = this.#orders;
    const options = { preload: true, fit: "width", controls: true, terminalLineHeight: 1.2 };
    this.#player ??= unpack(this.#packed).then((data) => AsciinemaPlayer.create({ data }, this.element, options));
    const player = await this.#player;
    if (order !== this.#orders) return;
    // Half a millisecond on, so that output of the same instant is included.
    await player.seek(Math.min(atMs + 0.5, 1e9) / 1000);
    let last = await player.getCurrentTime();
    if (order !== this.#orders) return;
    this.#following = setInterval(async () => {
      const now = await player.getCurrentTime();
      if (now !== last && order === this.#orders) onMove(now * 1000);
      last = now;
    }, FOLLOW_MS);
    if (playing) await player.play();
  }

  stop(): void {
    this.#orders++;
    clearInterval(this.#following);
    void this.#player?.then((player) => player.pause());
  }

  dispose(): void {
    this.stop();
    void this.#player?.then((player) => player.dispose());
  }
}
