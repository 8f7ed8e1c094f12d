// The one thing that is sent on: a host's reading of the registry, by the way that the author's npm takes.
import { readFileSync } from "node:fs";

const DEFAULT_REGISTRY = "https://registry.npmjs.org/";
/** These are about one connection, or about bytes that `fetch` has decoded. */
const NOT_PASSED = /^(host|connection|keep-alive|proxy-.*|transfer-encoding|(accept|content)-encoding|content-length)$/;

export const passedOn = (headers: Headers) => [...headers].filter(([name]) => !NOT_PASSED.test(name));

/** `network` has the variables that the host would have had with no routes. */
export function isForRegistry(network: Record<string, string>, method: string, url: URL): boolean {
  const registries = Object.entries({ npm_config_registry: DEFAULT_REGISTRY, ...network })
    .filter(([name]) => /^npm_config_(@.+:)?registry$/.test(name))
    .map(([, address]) => URL.parse(address)?.origin);
  return (method === "GET" || method === "HEAD") && registries.includes(url.origin);
}

export async function askRegistry(network: Record<string, string>, request: Request): Promise<Response> {
  const { url, method, headers, signal } = request;
  const { npm_config_https_proxy, npm_config_proxy, npm_config_noproxy = "" } = network;
  const { npm_config_cafile: cafile, npm_config_ca, npm_config_strict_ssl } = network;
  const direct = npm_config_noproxy.split(",").some((name) => name && new URL(url).hostname.endsWith(name.trim()));
  const ca = cafile ? readFileSync(cafile, "utf8") : npm_config_ca;
  const answer = await fetch(url, {
    method,
    headers: passedOn(headers),
    signal,
    proxy: direct ? undefined : (npm_config_https_proxy ?? npm_config_proxy),
    tls: { ca, rejectUnauthorized: npm_config_strict_ssl !== "false" },
  });
  return new Response(answer.body, { status: answer.status, headers: passedOn(answer.headers) });
}
