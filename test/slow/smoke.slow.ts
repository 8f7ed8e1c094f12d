import { expect, test } from "bun:test";
import { join } from "node:path";
import { cleanUpAfterAll, FIXTURES, Project, run, write } from "../support/project.ts";

cleanUpAfterAll();

const fixture = (name) => join(FIXTURES, "load-failures", name);

function smoke(plugin, ...args) {
  const project = new Project({ real: true });
  return project.run(["smoke", plugin, ...args], { cwd: project.base });
}

function expectDiagnosis(result, host, message) {
  expect(result.record(host).error, result.output).toMatchObject({
    kind: "load",
    message: expect.stringMatching(message),
  });
}

test.concurrent.each([
  ["no-tui-export", /has no "\.\/tui" in "exports"/],
  ["entry-not-packed", /export names tui.js, which exists in the source but was not packed/],
  ["import-not-packed", /tui.js imports helper.js, which exists in the source but was not packed/],
  ["throws-at-import", /threw while it was imported.*\n.*boom at import/],
  ["throws-in-setup", /threw in set-up.*\n.*boom in set-up/],
  ["syntax-error", /tui.js:2 has a syntax error/],
  ["missing-dependency", /imports is-number, which is missing from "dependencies"/],
  ["dev-dependency", /imports is-number, which is only in devDependencies/],
  ["peer-conflict", /peer ranges conflict.*ERESOLVE.*ajv@6.12.6/],
  ["workspace-range", /sibling by the range "workspace:\*"/],
])("%s is diagnosed on both hosts", async (name, message) => {
  const result = (await smoke(fixture(name))).exits(1);
  for (const host of ["v1", "v2"]) expectDiagnosis(result, host, message);
});

test.concurrent.each([
  ["only-v1", "v1", "v2", /v2 needs \{ id, setup \}/],
  ["only-v2", "v2", "v1", /v1 needs \{ id, tui \}/],
])("%s works on its own generation alone", async (name, own, other, message) => {
  const result = (await smoke(fixture(name))).exits(1);
  expect(result.receipt(own).status).toBe("passed");
  expectDiagnosis(result, other, message);
});

test.concurrent("a registry that is down is an error, and no verdict on the plugin", async () => {
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("", { status: 503 }) });
  const config = { plugin: { path: fixture("peer-conflict") }, env: { npm_config_fetch_retries: "0" } };
  const project = new Project({ real: true, config });
  (await project.cli(["hosts", "install", "v2"])).exits(0);
  (await project.run(["run", "v2"], { env: { npm_config_registry: server.url.href } })).exits(
    2,
    "a fault of the registry",
  );
});

test.concurrent("never-finishes waits for the deadline, under run too", async () => {
  const result = (
    await run(
      { real: true, config: { plugin: { path: fixture("never-finishes") }, timeouts: { startupMs: 20_000 } } },
      ["run", "--jobs", "2"],
    )
  ).exits(1);
  for (const host of ["v1", "v2"])
    expectDiagnosis(result, host, /still waiting for the TUI half.*\nWithout the plugin it starts/);
});

test.concurrent.each([
  ["throws", ["./a.ts"], 'throw new Error("boom");', /threw while it was imported.*\n.*boom/],
  ["lacks its file", ["./b.ts"], "export default () => {};", /names b.ts, which is not in the tarball/],
  [
    "lacks its second file",
    ["./a.ts", "./b.ts"],
    "export default () => {};",
    /names b.ts, which is not in the tarball/,
  ],
  ["imports what is not there", ["./a.ts"], 'import "./gone.js"; export default () => {};', /imports gone.js/],
])("a pi extension that %s is diagnosed", async (_, extensions, source, message) => {
  const manifest = { name: "broken", version: "1.0.0", type: "module", pi: { extensions } };
  const folder = write(new Project().base, { "plugin/package.json": JSON.stringify(manifest), "plugin/a.ts": source });
  expectDiagnosis((await smoke(join(folder, "plugin"))).exits(1), "pi", message);
});

test.concurrent.each(["pi@0.73.1", "pi@1.10.0"])("what %s lists as an extension's issue is its error", async (spec) => {
  const manifest = { name: "greedy", version: "1.0.0", type: "module", pi: { extensions: ["./a.ts"] } };
  const source = 'export default (pi) => pi.registerShortcut("ctrl+c", { handler() {} });';
  const folder = write(new Project().base, { "plugin/package.json": JSON.stringify(manifest), "plugin/a.ts": source });
  const result = (await smoke(join(folder, "plugin"), "--host", spec)).exits(1, "conflicts with built-in shortcut");
  expect(result.verdicts).toEqual({ "greedy@1.0.0": "throws" });
});

test.concurrent.each([
  ["opencode-vibeguard@0.1.0", ["works", "does-not-load"], /shape for v1/],
  ["opencode-pty@0.1.3", ["works", "does-not-load"], /shape for v1/],
  ["opencode-beads@0.3.2", ["works", "does-not-load"], /shape for v1/],
  ["opencode-skills@0.1.7", ["works", "does-not-load"], /shape for v1/],
  ["opencode-conductor-plugin@1.32.0", ["works", "does-not-load"], /shape for v1/],
  ["@sureshsankaran/opencode-destructive-check@1.0.5", ["works", "does-not-load"], /shape for v1/],
  ["cc-safety-net@2.4.5", ["works", "works", "works"], /works/],
  ["pi-prompt-template-model@0.12.2", ["works"], /extensions, skills/],
  ["@juicesharp/rpiv-todo@2.11.0", ["throws"], /must be declared in peerDependencies/],
  ["@firstpick/pi-themes-bundle@0.1.6", ["does-not-load"], /pi refuses themes.* It refuses \S+matrix.json too/s],
  ["pi-sync-system-theme@0.2.5", ["works"], /works/],
  ["opencode-subagent-statusline@0.9.2", ["does-not-load", "does-not-load"], /ERESOLVE/],
  ["@tarquinen/opencode-dcp@3.1.14", ["does-not-load", "does-not-load"], /ERESOLVE/],
])("published: %s", async (spec, verdicts, message) => {
  const result = await smoke(spec);
  expect(result.summary.verdicts, result.output).toMatchObject(verdicts.map((verdict) => ({ name: spec, verdict })));
  expect(result.output).toMatch(message);
});

test.concurrent("published: pi-aliases, without the second pi that its peer range would install", async () => {
  const config = { hosts: { pi: "pi@0.73.1" }, env: { npm_config_legacy_peer_deps: "true" } };
  const result = await run({ real: true, config }, ["smoke", "pi-aliases@1.0.7", "--config", "tuiproof.config.ts"]);
  expect(result.exits(0).verdicts).toEqual({ "pi-aliases@1.0.7": "works" });
});
