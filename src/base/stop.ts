/** An AbortController that keeps its signal. Bun collects the reason of a signal that only its controller refers to. */
export class Stop {
  #controller = new AbortController();
  readonly signal = this.#controller.signal;

  abort = (reason?: unknown) => this.#controller.abort(reason);
}
