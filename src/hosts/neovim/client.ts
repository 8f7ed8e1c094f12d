import type { ApiContext } from "../../../types/host.js";
import type { NeovimClient } from "../../../types/neovim.js";
import { Failure } from "../../base/errors.ts";
import type { Rpc } from "./rpc.ts";

export function clientOf(rpc: Rpc, { afterInput }: ApiContext): NeovimClient {
  const request = <T>(method: string, ...args: unknown[]) =>
    afterInput(async () => {
      const { mode, blocking } = await rpc.mode();
      if (!blocking) return (await rpc.call(method, ...args)) as T;
      const awaited = mode.startsWith("r") ? "at a prompt, such as Press ENTER" : "for the rest of a command";
      throw new Failure("body", `app.client: Neovim is waiting ${awaited}, and answers only mode() meanwhile.`);
    });
  return {
    request,
    lua: (code, ...args) => request("nvim_exec_lua", code, args),
    buffer: () => request("nvim_buf_get_lines", 0, 0, -1, true),
    async cursor() {
      const [row, col] = await request<[number, number]>("nvim_win_get_cursor", 0);
      return { row, col };
    },
    mode: () => afterInput(async () => (await rpc.mode()).mode),
  };
}
