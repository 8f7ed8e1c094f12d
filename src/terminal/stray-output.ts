import type { Modes } from "../../types/screen.js";

const MOST_LINES = 5;

/** Finds text that reaches the screen between the frames of a program that draws in frames alone. */
export class StrayOutput {
  readonly lines = new Set<string>();
  #lastFrame: { rows: Set<string>; modes: Modes } | undefined;
  #tookPastes = false;

  frameEnded(rows: string[], modes: Modes): void {
    this.#tookPastes ||= modes.bracketedPaste;
    // A program may draw a last frame on its way out, and then say goodbye below it.
    const leaving = this.#tookPastes && !modes.bracketedPaste;
    this.#lastFrame = leaving ? undefined : { rows: new Set(rows), modes };
  }

  /** The rows of the last frame are no measure any more. */
  forget(): void {
    this.#lastFrame = undefined;
  }

  /** For a moment when no frame is open. */
  look(rows: () => string[], modes: Modes): void {
    const last = this.#lastFrame;
    if (!last) return;
    // A program that lends its terminal out, or is on its way out, gives these up first.
    const lent =
      last.modes.alternateScreen !== modes.alternateScreen || last.modes.bracketedPaste !== modes.bracketedPaste;
    if (lent) this.forget();
    else {
      for (const row of rows())
        if (row.trim() && !last.rows.has(row) && this.lines.size < MOST_LINES) this.lines.add(row.trim());
    }
  }
}
