import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import type { Model, ModelRequest } from "../../types/model.js";
import { Failure, messageOf } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { type HoldWatcher, type HostTools, ScriptedReply } from "./reply.ts";
import { Completion, errorBody, parseRequest } from "./wire.ts";

const SIDE_ANSWER = "Scripted session";
const JSON_TYPE = { "content-type": "application/json" };

async function readBody(incoming: IncomingMessage): Promise<string> {
  // Once Bun has destroyed a request that was read to its end, it no longer reports that the client hung up.
  Reflect.get(incoming, "_readableState").autoDestroy = false;
  const chunks: Buffer[] = [];
  await once(
    incoming.on("data", (chunk) => chunks.push(chunk)),
    "end",
  );
  return Buffer.concat(chunks).toString();
}

export interface ModelOptions extends HostTools {
  isTurn(request: ModelRequest): boolean;
  onRequest(request: ModelRequest): void;
  /** The scenario cannot pass any more. */
  onFailure(failure: Failure): void;
}

export class ScriptedModel implements Model, Disposable {
  readonly requests: ModelRequest[] = [];
  readonly sideRequests: ModelRequest[] = [];
  url = "";
  /** Answers a request that has no reply queued, which is otherwise a failure. */
  stockAnswer: string | undefined;
  #queue: ScriptedReply[] = [];
  #sockets = new Set<Socket>();
  #server = createServer((request, response) => void this.#answer(request, response).catch(() => response.destroy()));
  #options: ModelOptions;

  private constructor(options: ModelOptions) {
    this.#options = options;
  }

  static async start(options: ModelOptions): Promise<ScriptedModel> {
    const model = new ScriptedModel(options);
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${(model.#server.address() as AddressInfo).port}/v1`;
    return model;
  }

  reply(watcher?: HoldWatcher): ScriptedReply {
    const reply = new ScriptedReply(this.#options, watcher);
    this.#queue.push(reply);
    return reply;
  }

  forgetReplies(): void {
    this.#queue = [];
  }

  /** The failure for replies that nothing has asked for. */
  unused(): Failure | undefined {
    if (!this.#queue.length) return undefined;
    return new Failure(
      "model",
      `The host never asked for ${this.#queue.map((reply) => reply.describe()).join(" or ")}.`,
    );
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    // Bun's fetch sends a request again, in silence, when a connection that it reused breaks. So none is reused.
    response.setHeader("connection", "close").once("finish", () => setImmediate().then(() => incoming.socket.end()));
    const refuse = (status: number, message: string) =>
      void response.writeHead(status, JSON_TYPE).end(errorBody(message));
    if (incoming.method !== "POST" || !incoming.url?.endsWith("/chat/completions")) {
      return refuse(404, "The scripted model serves POST /v1/chat/completions.");
    }
    const body = await readBody(incoming);
    let request: ModelRequest;
    try {
      request = parseRequest(body);
    } catch (error) {
      this.#options.onFailure(
        new Failure("model", `The model got a request that it cannot read: ${messageOf(error)}.`),
      );
      return refuse(400, messageOf(error));
    }
    if (!this.#options.isTurn(request)) {
      this.sideRequests.push(request);
      return this.#play(new ScriptedReply(this.#options).text(SIDE_ANSWER), request, incoming.socket, response);
    }
    this.requests.push(request);
    this.#options.onRequest(request);
    if (!this.#queue.length && this.stockAnswer) this.reply().text(this.stockAnswer);
    const reply = this.#queue.shift();
    if (reply) return this.#play(reply, request, incoming.socket, response);
    const last = clip(JSON.stringify(request.messages.at(-1)) ?? "none", 600);
    const message = `The model got request ${this.requests.length} with no reply queued. Its last message: ${last}`;
    this.#options.onFailure(new Failure("model", message));
    // Hosts retry a 5xx, but not this.
    refuse(400, "No reply is queued.");
  }

  async #play(reply: ScriptedReply, request: ModelRequest, socket: Socket, response: ServerResponse): Promise<void> {
    const completion = new Completion(this.requests.length + this.sideRequests.length);
    const streams = request.body.stream === true;
    const hungUp = Promise.withResolvers<void>();
    reply.state = "streaming";
    this.#sockets.add(socket);
    socket.once("close", () => {
      if (reply.state === "streaming") reply.state = "aborted";
      this.#sockets.delete(socket);
      hungUp.resolve();
    });
    const send = (event: string) => {
      if (!streams) return;
      if (!response.headersSent) {
        response.writeHead(200, { "content-type": "text/event-stream" }).write(completion.opening());
      }
      return Promise.race([new Promise((sent) => response.write(event, sent)), hungUp.promise]);
    };
    for (const part of reply.parts) {
      if (part.type === "hold") {
        part.reached.resolve();
        await Promise.race([part.released.promise, hungUp.promise]);
      } else if (part.type === "error") {
        reply.state = "done";
        return void response.writeHead(part.status, JSON_TYPE).end(errorBody(part.message));
      } else if (part.type === "disconnect") {
        reply.state = "done";
        // A client that has seen no byte sends its request again in silence. Bun writes at the end of this tick.
        if (!response.headersSent) await send(": the connection drops here\n\n");
        await setImmediate();
        return void socket.destroy();
      } else await send(completion.add(part));
      if (reply.aborted) return;
    }
    reply.state = "done";
    await send(completion.closing());
    if (streams) response.end();
    else response.writeHead(200, JSON_TYPE).end(completion.whole());
  }

  [Symbol.dispose](): void {
    for (const socket of this.#sockets) socket.destroy();
    this.#server.close();
  }
}
