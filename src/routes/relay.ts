// Sends a handler's response as a real server would, and breaks off as one would.
import { setImmediate } from "node:timers/promises";

/** Never settles: Bun would complete a response that settled, where the connection is to break. */
export function dropped(drop: () => void): Promise<never> {
  // Bun writes what is pending at the end of this tick.
  void setImmediate().then(drop);
  return new Promise(() => {});
}

/** `onEnd` is called when the body is complete, or has failed. */
export function relay(response: Response, drop: () => void, onEnd: () => void): Response {
  const { status, statusText } = response;
  // Bun's fetch sends a request again, in silence, when a connection that it reused breaks. So none is reused.
  const headers = new Headers(response.headers);
  headers.set("connection", "close");
  const reader = response.body?.getReader();
  if (!reader) onEnd();
  const body =
    reader &&
    new ReadableStream({
      async pull(controller) {
        const next = await reader.read().catch(() => undefined);
        if (next && !next.done) return controller.enqueue(next.value);
        onEnd();
        return next ? controller.close() : await dropped(drop);
      },
      cancel: (reason) => reader.cancel(reason).catch(() => {}),
    });
  return new Response(body, { status, statusText, headers });
}
