// Sends a handler's response as a real server would, and breaks off as one would.
import { setImmediate } from "node:timers/promises";

/** Never settles: Bun would complete a response that settled, where the connection is to break. */
export function dropped(drop: () => void): Promise<never> {
  // Bun writes what is pending at the end of this tick.
  void setImmediate().then(drop);
  return new Promise(() => {});
}

const isBytes = (chunk: unknown) =>
  typeof chunk === "string" || ArrayBuffer.isView(chunk) || chunk instanceof ArrayBuffer;

/** `onEnd` is called when the body is complete, or with the error that it has failed with. */
export function relay(response: Response, drop: () => void, onEnd: (error?: unknown) => void): Response {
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
        try {
          const { done, value } = await reader.read();
          if (!done && !isBytes(value)) throw new TypeError("It gave a chunk that is neither text nor bytes.");
          if (!done) return controller.enqueue(value);
        } catch (error) {
          onEnd(error);
          return await dropped(drop);
        }
        onEnd();
        controller.close();
      },
      cancel: (reason) => reader.cancel(reason).catch(() => {}),
    });
  return new Response(body, { status, statusText, headers });
}
