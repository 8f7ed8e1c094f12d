// Which of the author's routes takes a request.
import { unescape as decoded } from "node:querystring";
import type { RouteHandler, Routes } from "../../types/http.js";
import { Fault } from "../base/errors.ts";

const ADDRESS = /^(?:([A-Z]+) +)?(https?:\/\/[^\s/?#]+)([^\s#]*)$/i;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;

export interface Route {
  /** As the author wrote it. */
  address: string;
  handler: RouteHandler;
  /** Whether its host has a `*`. */
  anyHost: boolean;
  /** Of two that match, the higher says more. */
  rank: number;
  matches(method: string, url: URL): boolean;
}

const fits = (glob: string, text: string) =>
  new RegExp(`^${glob.split("*").map(RegExp.escape).join(".*")}$`, "s").test(text);

/** It throws what is wrong with the route. */
export function parseRoute(address: string, handler: RouteHandler): Route {
  const [, verb, origin = "", rest = ""] = ADDRESS.exec(address) ?? [];
  const pattern = URL.parse(origin + (rest.startsWith("/") ? rest : `/*${rest}`));
  if (!pattern || pattern.username)
    throw new Fault(`"${address}" is no address for a route. Write it like "https://api.example.test/v1/me".`);
  if (LOOPBACK.test(pattern.hostname))
    throw new Fault(`"${address}" is on loopback, which no route catches. Start a server in setup.`);
  if (typeof handler !== "function")
    throw new Fault(`The route "${address}" must be a function, such as () => Response.json({}).`);
  const literal = pattern.href.replaceAll("*", "");
  return {
    address,
    handler,
    anyHost: pattern.host.includes("*"),
    rank: literal.length + (literal === pattern.href ? 1e6 : 0) + (verb ? 0.5 : 0),
    matches: (method, url) =>
      (!verb || verb.toUpperCase() === method) &&
      fits(`${pattern.protocol}//${pattern.host}`, url.origin) &&
      fits(decoded(pattern.pathname), decoded(url.pathname)) &&
      [...pattern.searchParams].every(([name, glob]) =>
        url.searchParams.getAll(name).some((value) => fits(glob, value)),
      ),
  };
}

export class RouteTable {
  /** In the order in which they are tried. */
  routes: Route[] = [];

  /** These go before all that were added earlier, and among them the most exact goes first. */
  add(routes: Routes): void {
    const parsed = Object.entries(routes).map(([address, handler]) => parseRoute(address, handler));
    this.routes = [...parsed.sort((a, b) => b.rank - a.rank), ...this.routes];
  }

  matching = (method: string, url: URL) => this.routes.filter((route) => route.matches(method, url));
}
