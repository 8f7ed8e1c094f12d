// Serves v1's API on loopback, from inside its server. With `--port`, v1 would start every server plugin twice, and the
// second start may import one while the first is still installing it.
import { writeFileSync } from "node:fs";

const SERVING = Symbol.for("tuiproof.api");

export default {
  id: "tuiproof.api",
  /** @param {{ client: any }} input @param {{ file: string }} options */
  async server(input, { file }) {
    const { fetch: answer } = input.client._client.getConfig();
    const server =
      Reflect.get(globalThis, SERVING) ??
      Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch: (request) => answer(request) });
    Reflect.set(globalThis, SERVING, server);
    server.unref();
    // The plugins after this one get the same input, and find the server as they would under `--port`.
    Object.defineProperty(input, "serverUrl", { get: () => new URL(server.url) });
    writeFileSync(file, server.url.origin);
    return {};
  },
};
