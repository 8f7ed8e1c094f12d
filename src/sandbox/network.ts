import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "ini";
import { readText } from "../base/files.ts";
import { withoutUserInfo } from "./environment.ts";

const NPM_KEYS = /^(@[^:]+:registry|registry|proxy|https-proxy|noproxy|cafile)$/;
const VARIABLES = /^((https?|all)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;
const LOOPBACK = ["127.0.0.1", "localhost", "::1"];

/** The user's way to the registry: addresses, proxy and CA, with every credential left out. */
export interface Network {
  /** npm's settings, by npm's names. */
  npm: Record<string, string>;
  /** The same, and the proxy and CA variables, for a child's environment. */
  env: Record<string, string>;
}

function readNpmrc(path: string): [string, unknown][] {
  const expand = (text: string) => text.replace(/\$\{(\w+)\??\}/g, (_, name) => process.env[name] ?? "");
  return existsSync(path) ? Object.entries(parse(expand(readText(path)))) : [];
}

export function readNetwork(projectRoot: string): Network {
  const variables = Object.entries(process.env);
  const fromEnv = variables.flatMap(([name, value]): [string, unknown][] =>
    /^npm_config_/i.test(name) ? [[name.slice(11).toLowerCase().replaceAll("_", "-"), value]] : [],
  );
  const userConfig = String(Object.fromEntries(fromEnv).userconfig ?? join(homedir(), ".npmrc"));
  const clean = (entries: [string, unknown][], keys: RegExp) =>
    entries.flatMap(([key, value]) =>
      keys.test(key) && value ? [[key, withoutUserInfo(String(value))] as const] : [],
    );
  const npm = clean([...readNpmrc(userConfig), ...readNpmrc(join(projectRoot, ".npmrc")), ...fromEnv], NPM_KEYS);
  const direct = [process.env.NO_PROXY ?? process.env.no_proxy, ...LOOPBACK].filter(Boolean).join(",");
  return {
    npm: Object.fromEntries(npm),
    env: Object.fromEntries([
      ...clean(variables, VARIABLES),
      ...npm.map(([key, value]) => [`npm_config_${key.replace("https-proxy", "https_proxy")}`, value]),
      ["NO_PROXY", direct],
      ["no_proxy", direct],
    ]),
  };
}
