import type { Screen } from "../../types/screen.js";
import type { Wait } from "../terminal/settle.ts";
import type { Check, Observation } from "./check.ts";

type Reading<T> = Observation & { of: T };

/** The checkpoints that must still hold at the end: each that has passed, and that nothing since has outdated. */
export class Standing<T extends { check: Check }> {
  #moment: () => string;
  #screen: () => Screen;
  #entries: { checkpoint: T; moment: string }[] = [];

  /** `moment` changes with each input, and with an exit that was awaited. */
  constructor(moment: () => string, screen: () => Screen) {
    this.#moment = moment;
    this.#screen = screen;
  }

  get all(): T[] {
    this.#entries = this.#entries.filter(({ moment }) => moment === this.#moment());
    return this.#entries.map(({ checkpoint }) => checkpoint);
  }

  add(checkpoint: T): void {
    this.#entries.push({ checkpoint, moment: this.#moment() });
  }

  async #read(checkpoints: T[]): Promise<Reading<T>[]> {
    const screen = this.#screen();
    return await Promise.all(checkpoints.map(async (of) => ({ ...(await of.check.read(screen)), of })));
  }

  /** For when a later checkpoint first matches. What does not hold then is something that the scenario saw change. */
  async dropOutdated(): Promise<void> {
    const outdated = (await this.#read(this.all)).filter(({ pass }) => !pass).map(({ of }) => of);
    this.#entries = this.#entries.filter(({ checkpoint }) => !outdated.includes(checkpoint));
  }

  /** Reads as the first that fails, or else as the last, whose part must not change either. */
  together(): Pick<Wait<Reading<T>>, "read" | "readFrame"> {
    const { all } = this;
    const worst = (readings: Reading<T>[]) => readings.find(({ pass }) => !pass);
    return {
      read: async () => {
        const readings = await this.#read(all);
        return worst(readings) ?? (readings.at(-1) as Reading<T>);
      },
      readFrame(screen) {
        const readings = all.flatMap((of) => {
          const reading = of.check.readFrame?.(screen);
          return reading ? [{ ...reading, of }] : [];
        });
        return worst(readings) ?? readings.find(({ of }) => of === all.at(-1));
      },
    };
  }
}
