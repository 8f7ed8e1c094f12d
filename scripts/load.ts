import { availableParallelism } from "node:os";

/** Keeps every core busy until it is disposed of, or this process dies. */
export function busyCores(): Disposable {
  const spin = `while kill -0 ${process.pid} 2>/dev/null; do :; done`;
  // Each in a session of its own, as a host is, since Linux shares the cores out by session.
  const loops = Array.from({ length: availableParallelism() }, () =>
    Bun.spawn(["/bin/sh", "-c", spin], { detached: true }),
  );
  return {
    [Symbol.dispose]() {
      for (const loop of loops) loop.kill();
    },
  };
}
