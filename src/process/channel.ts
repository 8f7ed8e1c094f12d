import type { Socket, SocketHandler } from "bun";
import type { Exit } from "../../types/screen.js";

export interface Program {
  command: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
}

export type Order = { type: "start"; program: Program; scratch: string[] } | { type: "scan" } | { type: "end" };

export type Report =
  | { type: "ready"; pid: number }
  | { type: "started"; pid: number }
  | { type: "exited"; exit: Exit }
  | { type: "failed"; message: string };

/** JSON lines over the socket between an owner and its supervisor. */
export class Channel<Out, In> {
  #socket: Socket | undefined;
  #unsent = Buffer.alloc(0);
  #unread = "";
  #decoder = new TextDecoder();
  readonly handlers: SocketHandler<undefined>;

  constructor(receive: (message: In) => void, closed: () => void) {
    this.handlers = {
      open: (socket) => {
        this.#socket = socket;
        this.#flush();
      },
      drain: () => this.#flush(),
      data: (_, bytes) => {
        const lines = (this.#unread + this.#decoder.decode(bytes, { stream: true })).split("\n");
        this.#unread = lines.pop() ?? "";
        for (const line of lines) receive(JSON.parse(line));
      },
      close: closed,
      error: closed,
    };
  }

  send(message: Out): void {
    this.#unsent = Buffer.concat([this.#unsent, Buffer.from(`${JSON.stringify(message)}\n`)]);
    this.#flush();
  }

  #flush(): void {
    if (this.#socket) this.#unsent = this.#unsent.subarray(Math.max(0, this.#socket.write(this.#unsent)));
  }
}
