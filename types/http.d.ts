// By these, a project with no typings for the web's classes can still check its scenarios.
type WebRequest = typeof globalThis extends { Request: { prototype: infer Instance } } ? Instance : unknown;
type WebResponse = typeof globalThis extends { Response: { prototype: infer Instance } } ? Instance : unknown;

export interface RouteContext {
  /** Has the scripted model answer a request, by the wire that its path ends in. It needs `model`. */
  model(request: WebRequest): Promise<WebResponse>;
}

/** `Response.error()` drops the connection. A throw fails the scenario. */
export type RouteHandler = (request: WebRequest, context: RouteContext) => WebResponse | Promise<WebResponse>;

/** By address, such as `"https://api.example.test/v1/me"`. A method may come first, and `*` stands for any text. */
export type Routes = Record<string, RouteHandler>;

export interface HttpRequest {
  /** `CONNECT` for a connection that carried no HTTP. */
  method: string;
  url: string;
  /** By names in lower case. */
  headers: Record<string, string>;
  /** As text, up to 1 MiB. */
  body: string;
  /** Null until the handler has answered, and when the connection was dropped in place of an answer. */
  status: number | null;
  /** Whether the caller hung up before the answer was complete. */
  aborted: boolean;
}

export interface Http {
  /** Those that a route took, in the order of their arrival. */
  readonly requests: readonly HttpRequest[];
  /** Those that no route took. */
  readonly refused: readonly HttpRequest[];
  /** Adds a route from now on, or replaces the one with that address. */
  route(address: string, handler: RouteHandler): void;
}
