import { Fault } from "../base/errors.ts";
import { within } from "../base/time.ts";
import { describeExit, type Owned, type Stray } from "./owned.ts";

/** Starts a server, and waits for the first line that it prints. Its input stays open for as long as it is owned. */
export async function serve(owned: Owned, what: string, timeoutMs: number, signal: AbortSignal): Promise<string> {
  const child = owned.spawn("pipe", "pipe");
  const line = Promise.withResolvers<string>();
  void child.stderr.pipeTo(new WritableStream());
  void (async () => {
    let text = "";
    for await (const chunk of child.stdout) {
      if (!text.includes("\n")) text += Buffer.from(chunk);
      if (text.includes("\n")) line.resolve(text.slice(0, text.indexOf("\n")));
    }
  })();
  owned.exited.then(
    (exit) => line.reject(new Fault(`${what} ${describeExit(exit)} before it was ready.`)),
    line.reject,
  );
  return await within(
    timeoutMs,
    line.promise,
    () => new Fault(`${what} was not ready within ${timeoutMs} ms.`),
    signal,
  );
}

/** Asks a server to stop, then ends its tree. Gives what it had left behind. */
export async function stopServer(server: Owned, cleanupMs: number, hurry: AbortSignal): Promise<Stray[]> {
  const exited = await server.askToStop("SIGTERM", cleanupMs * 0.3, hurry);
  const strays = exited ? server.strays() : [];
  await server.end(cleanupMs / 2);
  return strays;
}
