// Server halves on both real hosts: each way to fail at the load, and each place to throw in afterwards.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { busyCores } from "../../scripts/load.ts";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, FIXTURES, Project, run } from "../support/project.ts";

cleanUpAfterAll();

const SOUND = 'export default { id: "a", server: async () => ({}), setup() {} };';
const bothDo = (statement) =>
  `const start = async () => { ${statement} };\nexport default { id: "a", server: start, setup: start };`;

function source(server, manifest = {}) {
  const usual = {
    name: "a",
    version: "1.0.0",
    type: "module",
    exports: { "./server": "./server.js", "./tui": "./tui.js" },
  };
  return {
    "plugin/package.json": JSON.stringify({ ...usual, files: ["server.js", "tui.js"], ...manifest }),
    "plugin/server.js": server,
    "plugin/helper.js": "export {};",
    "plugin/tui.js": 'export default { id: "a", async tui() {}, setup() {} };',
  };
}

const smoke = (files, config) =>
  run({ real: true, files, config: { plugin: { path: "plugin" }, ...config } }, [
    "smoke",
    "--config",
    "tuiproof.config.ts",
    "--jobs",
    "2",
  ]);

const outcomes = (result) =>
  ["v1", "v2"].map((host) => {
    const { error, loaded } = result.record(host);
    return error ? `${error.kind}: ${error.message}` : loaded.join(" and ");
  });

const V1_SHAPE = /server half failed. v2 needs the default export \{ id, setup \}, and this has the shape for v1/;

test.each([
  ["is sound", SOUND, {}, /^tui and server$/],
  ["is all there is", SOUND, { exports: undefined, main: "server.js", files: ["server.js"] }, /^server$/],
  [
    "is a library",
    "export const VERSION = 1;",
    { exports: { ".": "./server.js", "./tui": "./tui.js" }, main: "server.js" },
    /^tui$/,
  ],
  [
    "was not packed",
    SOUND,
    { files: ["tui.js"] },
    /^load: .*server half failed.*server.js, which exists in the source/,
  ],
  [
    "imports what was not packed",
    `import "./helper.js";\n${SOUND}`,
    {},
    /^load: .*server half.*server.js imports helper.js, which exists/,
  ],
  [
    "lacks a dependency",
    `import "is-number";\n${SOUND}`,
    {},
    /^load: .*server half.*imports is-number, which is missing/,
  ],
  ["has a syntax error", `${SOUND}\nlet let;`, {}, /^load: .*server half.*server.js:2 has a syntax error/],
  [
    "throws at import",
    `${SOUND}\nthrow new Error("boom");`,
    {},
    /^load: .*server half.*threw while it was imported.*\n.*boom/,
  ],
  ["throws in set-up", bothDo('throw new Error("boom");'), {}, /^load: .*server half.*threw in set-up.*\n.*boom/],
  ["cannot be installed", SOUND, { dependencies: { sibling: "workspace:*" } }, /^load: .*"workspace:\*"/],
  [
    "exports a constant",
    "export const LIMIT = 3, Plugin = async () => ({});",
    {},
    /^load: .*It exports LIMIT/,
    V1_SHAPE,
  ],
  [
    "exports a helper",
    "export const find = () => null, Plugin = async () => ({});",
    {},
    /^load: .*find\) gave no hooks/,
    V1_SHAPE,
  ],
  [
    "is for v2",
    'export default { id: "a", setup() {} };',
    {},
    /^load: .*v1 needs \{ id, server \}/,
    /^tui and server$/,
  ],
  ["wants another v1", SOUND, { engines: { opencode: "^1.99" } }, /^load: .*"engines.opencode"/, /^tui and server$/],
])("a server half that %s", async (_, server, manifest, onV1, onV2 = onV1) => {
  const result = await smoke(source(server, manifest));
  expect(outcomes(result), result.output).toEqual([onV1, onV2].map((pattern) => expect.stringMatching(pattern)));
});

test("a server half that never starts is named, and blamed", async () => {
  const result = await smoke(source(bothDo("await new Promise(() => {});")), { timeouts: { startupMs: 20_000 } });
  const blamed = expect.stringMatching(/^load: .*waiting for the server half of a.*\nWithout the plugin it starts/);
  expect(outcomes(result), result.output).toEqual([blamed, blamed]);
});

test("a plugin that takes Enter for itself works, and one whose hook never returns does not", async () => {
  const tui = `const take = (renderer) => renderer.keyInput.prependListener("keypress", (key) => {
    if (key.name === "return") { key.preventDefault(); key.stopPropagation(); }
  });
  export default { id: "a", tui: async ({ renderer }) => void take(renderer), setup: ({ renderer }) => void take(renderer) };`;
  (await smoke({ ...source(SOUND), "plugin/tui.js": tui })).exits(0, "no usual key submits");
  const stalls = `const never = () => new Promise(() => {});
  export default { id: "a", server: async () => ({ "tool.execute.before": never }), setup: async ({ tool }) => void (await tool?.hook("execute.before", never)) };`;
  const result = (await smoke(source(stalls), { timeouts: { startupMs: 20_000 } })).exits(1);
  expect(result.summary.verdicts.map(({ verdict }) => verdict)).toEqual(["breaks-the-turn", "breaks-the-turn"]);
});

const FAULTS = {
  none: [{}, "passed"],
  refuses: [{ at: "before" }, "passed"],
  "tool-fails": [{ at: "tool" }, "passed"],
  "bug-before": [{ at: "before", bug: true }, "plugin-error"],
  "bug-in-tool": [{ at: "tool", bug: true }, "plugin-error"],
  ...Object.fromEntries(["prompt", "request", "after", "timer"].map((at) => [at, [{ at }, "plugin-error"]])),
};

test.each(["opencode@1.19.6", "opencode@2.2.5"])(
  "on %s stacks keep their frames, so a dependency installs",
  async (spec) => {
    const server = `import "is-number";
  if (!new Error().stack.includes(" at ")) throw new Error("no frames");
  export default { id: "a", setup() {}, server: async () => ({}) };`;
    const project = new Project({ real: true, files: source(server, { dependencies: { "is-number": "7.0.0" } }) });
    const result = await project.run(["smoke", join(project.root, "plugin"), "--host", spec], { cwd: project.base });
    expect(Object.values(result.exits(0).verdicts)).toEqual(["works"]);
  },
);

test.each(["opencode@1.18.34", "opencode@2.0.15", "opencode@1.19.6", "opencode@2.2.5"])(
  "on %s a throw is a fault, unless it refuses a call",
  async (spec) => {
    const scenarios = ({ scenario, expect, FAULTS }) => {
      for (const [name, [pluginOptions]] of Object.entries(FAULTS)) {
        scenario(name, { model: true, pluginOptions, timeouts: { stepMs: 20_000 } }, async (app) => {
          app.model.reply().tool("mine", {});
          app.model.reply().text("all done");
          await app.submit("go");
          await expect(app.transcript).toContainText("all done");
        });
      }
    };
    const config = { plugin: { path: join(FIXTURES, "server-faults") }, hosts: { host: spec } };
    const result = await new Project({ real: true, config, scenarios, values: { FAULTS } }).run(["run", "--jobs", "2"]);
    const found = result
      .receipt("host")
      .scenarios.map(({ name, status, error }) => [name, error?.kind ?? status, error?.source?.line]);
    expect(found.sort(), result.output.replace(/^ +│.*\n/gm, "")).toEqual(
      Object.entries(FAULTS)
        .map(([name, [, kind]]) => [name, kind, kind === "passed" ? undefined : 4])
        .sort(),
    );
    expect(result.read("host/none/plugin.log")).toContain("the server half speaks");
  },
);

test("on a busy machine a half with a dependency is started once, and is there, in each cold install", async () => {
  const server = `import { appendFileSync } from "node:fs";
  import { z } from "zod";
  export default { id: "a", setup() {}, async server() {
    appendFileSync("starts", "start\\n");
    return { tool: { repeat: { description: "Repeats.", args: { times: z.number() }, execute: async () => "" } } };
  } };`;
  const body = async ({ app, expect, fs }) => {
    app.model.reply().text("all done");
    await app.submit("hello");
    await expect(app.transcript).toContainText("all done");
    if (app.host.name !== "v1") return;
    expect(JSON.stringify(app.model.requests[0].tools)).toContain('"repeat"');
    expect(fs.readFileSync(`${app.workspace}/starts`, "utf8")).toBe("start\n");
  };
  const project = new Project({
    real: true,
    files: source(server, { dependencies: { zod: "4.1.8" } }),
    config: { plugin: { path: "plugin" }, timeouts: { stepMs: 30_000, startupMs: 90_000 } },
    scenarios: one(body, { model: true, cold: true }),
  });
  using _ = busyCores();
  (await project.run(["run", "--repeat", "5"])).exits(0);
});
