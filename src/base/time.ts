/** Stops waiting for a promise when the signal aborts. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Rejects with `late()` unless the promise settles in time. */
export async function within<T>(ms: number, promise: Promise<T>, late: () => Error, signal?: AbortSignal): Promise<T> {
  const deadline = Promise.withResolvers<never>();
  const timer = setTimeout(() => deadline.reject(late()), ms);
  try {
    return await abortable(Promise.race([promise, deadline.promise]), signal);
  } finally {
    clearTimeout(timer);
  }
}

export const sleep = (ms: number, signal?: AbortSignal) => abortable(Bun.sleep(Math.max(0, ms)), signal);

/** Polls until the condition holds, and says whether it did in time. */
export async function until(condition: () => boolean, ms: number, signal?: AbortSignal): Promise<boolean> {
  const started = performance.now();
  while (!condition()) {
    const elapsed = performance.now() - started;
    if (elapsed >= ms) return false;
    await sleep(elapsed < 50 ? 3 : 10, signal);
  }
  return true;
}

export const msSince = (start: number) => Math.round(performance.now() - start);

/** A timer whose clock can be stopped. */
export class Deadline implements Disposable {
  #leftMs: number;
  #expire: () => void;
  #running: { timer: Timer; since: number } | undefined;

  constructor(ms: number, expire: () => void) {
    this.#leftMs = ms;
    this.#expire = expire;
    this.#start();
  }

  #start(): void {
    this.#running = { timer: setTimeout(this.#expire, this.#leftMs), since: performance.now() };
  }

  /** The time that the work takes does not count. */
  async suspend<T>(work: () => Promise<T>): Promise<T> {
    clearTimeout(this.#running?.timer);
    this.#leftMs -= performance.now() - (this.#running?.since ?? 0);
    try {
      return await work();
    } finally {
      if (this.#running) this.#start();
    }
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#running?.timer);
    this.#running = undefined;
  }
}
