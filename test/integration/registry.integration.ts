// Our own downloads go as npm's would, and a host gets the same way to the registry, less the credentials.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { cleanUpAfterAll, Project, run, write } from "../support/project.ts";
import { registry } from "../support/registry.ts";

cleanUpAfterAll();

const SECRET = "s3cr3t-of-the-author";
const FROM_FILES = { npm_config_registry: undefined, TUIPROOF_V1_BIN: undefined };
const envOfHost = (result) => JSON.parse(result.read("work/v1/one/home/seen.json")).env;

async function expectNoSecret(result) {
  const grep = await Bun.$`grep -rl -e ${SECRET} -e ${btoa(`me:${SECRET}`)} ${result.out}`.nothrow().text();
  expect([grep, result.output.includes(SECRET)]).toEqual(["", false]);
}

test.concurrent("a 429 and a 503 are asked again, and a registry that stays down is named", async () => {
  const statuses = [429, 0, 503];
  using server = registry([{}], { refuse: () => statuses.shift() });
  (await run({ env: server.env })).exits(0);
  expect(server.requests).toHaveLength(4);
  using down = registry([{}], { refuse: () => 503 });
  (await run({ env: down.env })).exits(2, "is unreachable: HTTP 503");
});

test.concurrent("the login in a workspace root's .npmrc is sent, and reaches no host and no evidence", async () => {
  using server = registry([{}], { refuse: (request) => !request.includes(`Bearer ${SECRET}`) && 401 });
  const project = new Project({ env: { ...FROM_FILES, THE_TOKEN: SECRET }, files: { "package.json": '{"name":"p"}' } });
  write(project.base, { "package.json": '{"workspaces":["project"]}', ".npmrc": `registry=${server.url}\n` });
  (await project.run()).exits(2, "HTTP 401. Check the login");
  write(project.base, {
    ".npmrc": `\ufeffregistry=${server.url}\r\n${server.url.slice(5)}/:_authToken=\${THE_TOKEN}\r\n`,
  });
  const result = (await project.run(["run", "--keep"])).exits(0);
  expect(envOfHost(result).npm_config_registry).toStartWith(server.url);
  await expectNoSecret(result);
});

test.concurrent("a tarball's address at the public registry is moved to the mirror", async () => {
  using server = registry([{}], { origin: "http://127.0.0.2:1" });
  (await run({ env: { ...server.env, npm_config_replace_registry_host: "127.0.0.2" } })).exits(0);
  expect(server.downloads()).toBe(1);
});

test.concurrent("a range passes over a deprecated version", async () => {
  using server = registry([{}, { version: "1.99.1", deprecated: "broken" }]);
  const project = new Project({ env: server.env, config: { hosts: { v1: "opencode@~1.99" } } });
  (await project.cli(["hosts", "update"])).exits(0, "is 1.99.0");
});

/** Tunnels to loopback alone, for those who give the password. */
function proxy() {
  const tunnels = [];
  const data = (socket, bytes) => {
    if (socket.data) return void socket.data.write(bytes);
    const [, port] = /^CONNECT 127\.0\.0\.1:(\d+)/.exec(bytes) ?? [];
    if (!port || !`${bytes}`.includes(btoa(`me:${SECRET}`))) return void socket.end("HTTP/1.1 407 X\r\n\r\n");
    tunnels.push(port);
    socket.data = connect(Number(port), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket.data
      .on("data", (chunk) => socket.write(chunk))
      .on("close", () => socket.end())
      .on("error", () => {});
  };
  const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data } });
  return { tunnels, address: `127.0.0.1:${server.port}`, [Symbol.dispose]: () => server.stop(true) };
}

test.concurrent("cafile=~/…, ca[], strict-ssl, noproxy and a proxy's password work as for npm", async () => {
  const project = new Project({ env: FROM_FILES });
  const [key, cert] = ["key.pem", "home/ca.pem"].map((name) => join(project.base, name));
  await Bun.$`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout ${key} -out ${cert}`.quiet();
  let inner;
  using secure = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls: { key: Bun.file(key), cert: Bun.file(cert) },
    fetch: async (request) => new Response(await (await fetch(inner.url + new URL(request.url).pathname)).bytes()),
  });
  using server = registry([{}], { origin: secure.url.origin });
  inner = server;
  using through = proxy();
  const runWith = (settings) => {
    write(project.base, { "home/.npmrc": `registry=${secure.url}\nfetch-retries=0\n${settings}\n` });
    return project.run(["run", "--no-cache", "--keep"]);
  };

  (await runWith("")).exits(2, /self.signed certificate/);
  expect(envOfHost((await runWith("cafile=~/ca.pem")).exits(0)).npm_config_cafile).toBe(cert);
  const pem = readFileSync(cert, "utf8").trim();
  expect(envOfHost((await runWith(`ca[]=${JSON.stringify(pem)}`)).exits(0)).npm_config_ca).toBe(pem);

  const proxied = `strict-ssl=false\nhttps-proxy=http://me:${SECRET}@${through.address}`;
  (await runWith(`${proxied}\nnoproxy=127.0.0.1`)).exits(0);
  expect(through.tunnels).toEqual([]);
  const result = (await runWith(proxied)).exits(0);
  expect(through.tunnels).toHaveLength(2);
  expect(envOfHost(result)).toMatchObject({
    npm_config_https_proxy: expect.stringContaining(`//${through.address}`),
    npm_config_strict_ssl: "false",
  });
  await expectNoSecret(result);
});
