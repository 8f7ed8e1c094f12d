/** What `app.client` is on Neovim. Each call waits until Neovim has read the keys before it. */
export interface NeovimClient {
  /** Runs Lua, which gets the arguments as `...`, and gives what it returns. `nil` is `null`. */
  lua<T = unknown>(code: string, ...args: unknown[]): Promise<T>;
  /** The lines of the current buffer. */
  buffer(): Promise<string[]>;
  /** As Neovim counts: the row from 1, and the column in bytes from 0. */
  cursor(): Promise<{ row: number; col: number }>;
  /** As `mode(1)` gives it, such as `"n"`, `"i"` or `"no"`. */
  mode(): Promise<string>;
  /** Any function of its API, such as `"nvim_eval"`. A buffer or a window is its number. */
  request<T = unknown>(method: string, ...args: unknown[]): Promise<T>;
}
