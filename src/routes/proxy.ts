// A proxy on loopback that connects to nothing outside. Each connection ends at a server of its own, which reads the HTTP.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Server } from "bun";
import type { Authority } from "./authority.ts";

const TLS_HANDSHAKE = 0x16;
const LONGEST_HEAD = 64 * 1024;

export interface ProxySetup {
  authority: Authority;
  /** `drop` ends the connection, after what has been sent. */
  answer(request: Request, drop: () => void): Promise<Response>;
  /** A tunnel to this `host:port` has closed, and no request came through it. */
  onMute(target: string): void;
  onError(error: unknown): void;
}

/** What has come by the time that it is enough, or nothing if the caller hangs up first. */
function read(socket: Socket, isEnough: (bytes: Buffer) => boolean): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    let bytes = Buffer.alloc(0);
    const collect = (chunk: Buffer) => {
      bytes = Buffer.concat([bytes, chunk]);
      if (!isEnough(bytes)) return;
      socket.pause().off("data", collect);
      resolve(bytes);
    };
    socket.on("data", collect).once("close", () => resolve(undefined));
    socket.resume();
  });
}

export class LoopbackProxy implements Disposable {
  url = "";
  #setup: ProxySetup;
  #front = createServer((socket) => void this.#accept(socket).catch(this.#setup.onError));
  /** By the host that each has a certificate for. The one for plain HTTP has none. */
  #servers = new Map<string | undefined, Server<undefined>>();
  /** By the port that the server sees the connection come from. */
  #connections = new Map<number | undefined, { inner: Socket; asked: boolean }>();
  #callers = new Set<Socket>();

  private constructor(setup: ProxySetup) {
    this.#setup = setup;
  }

  static async start(setup: ProxySetup): Promise<LoopbackProxy> {
    const proxy = new LoopbackProxy(setup);
    await once(proxy.#front.listen(0, "127.0.0.1"), "listening");
    proxy.url = `http://127.0.0.1:${(proxy.#front.address() as AddressInfo).port}`;
    return proxy;
  }

  #serverFor(hostname: string | undefined): Server<undefined> {
    const server =
      this.#servers.get(hostname) ??
      Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        // A route may stall for as long as it likes.
        idleTimeout: 0,
        tls: hostname ? this.#setup.authority.identityOf(hostname) : undefined,
        fetch: (request, own) => {
          const connection = this.#connections.get(own.requestIP(request)?.port);
          if (connection) connection.asked = true;
          return this.#setup.answer(request, () => connection?.inner.end());
        },
      });
    this.#servers.set(hostname, server);
    return server;
  }

  async #accept(caller: Socket): Promise<void> {
    this.#callers.add(caller.once("close", () => this.#callers.delete(caller)));
    // A caller that breaks off is told by its close.
    caller.on("error", () => {});
    let first = await read(caller, (bytes) => bytes.includes("\r\n\r\n") || bytes.length > LONGEST_HEAD);
    const [, target, hostname] = /^CONNECT (([\w.-]+|\[[\da-f:.]+\]):\d+) /i.exec(`${first?.subarray(0, 300)}`) ?? [];
    const connection = { asked: false };
    if (target) {
      caller.once("close", () => connection.asked || this.#setup.onMute(target));
      caller.write("HTTP/1.1 200 Connection established\r\n\r\n");
      first = await read(caller, () => true);
    }
    if (!first) return;
    const { port = 0 } = this.#serverFor(first[0] === TLS_HANDSHAKE ? hostname?.toLowerCase() : undefined);
    const inner = connect(port, "127.0.0.1").on("error", () => caller.destroy());
    await once(inner, "connect");
    const { localPort } = inner;
    this.#connections.set(localPort, Object.assign(connection, { inner }));
    inner.once("close", () => this.#connections.delete(localPort)).write(first);
    if (caller.destroyed) return void inner.destroy();
    caller.once("close", () => inner.destroy());
    caller.pipe(inner).pipe(caller);
  }

  [Symbol.dispose](): void {
    for (const caller of this.#callers) caller.destroy();
    for (const server of this.#servers.values()) void server.stop(true);
    this.#front.close();
  }
}
