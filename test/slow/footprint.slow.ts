// The footprint of a plugin whose costs are known, on each real host. One at a time, since they are timed.
import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Stop } from "../../src/base/stop.ts";
import { median } from "../../src/commands/footprint/timing.ts";
import { settingsOf } from "../../src/config/settings.ts";
import { provisionContext } from "../../src/prepare/find-host.ts";
import { nodeForRoutes } from "../../src/provision/node-runtime.ts";
import { cacheFolder } from "../../src/provision/store.ts";
import { cleanUpAfterAll, commit, FIXTURES, Project, ROOT, write } from "../support/project.ts";

cleanUpAfterAll();

const AGENTS = [
  "claude-code@2.1.358",
  "codex@0.177.3",
  "copilot@1.0.102",
  "opencode@1.19.6",
  "opencode@2.2.5",
  "pi@1.11.0",
];
const NEOVIM = "neovim@0.12.2";
/** They have 17 and 10 tokens. */
const CONTEXT = "The tide is high, and the harbour is closed to all ships until further notice.";
const EACH_TURN = "Mind the rocks to the north of the pier.";
const COSTS = {
  context: CONTEXT,
  eachTurn: EACH_TURN,
  startMs: 4000,
  toolMs: 1000,
  cpu: 0.3,
  touches: true,
  hasTool: true,
};

const OWN = `\${CLAUDE_PLUGIN_ROOT}`;
const json = JSON.stringify;
const runs = (command) => [{ hooks: [{ type: "command", command }] }];
const hook = runs(`node "${OWN}/src/hook.js"`);
/** Node's start is no known cost: one build takes four times as long as another. */
const toolHook = runs(`sleep ${COSTS.toolMs / 1000}`);
const server = (path) => ({ almanac: { command: "node", args: [path], cwd: "." } });
const WITH_HOOKS = {
  "hooks/hooks.json": json({ hooks: { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: toolHook } }),
  ".mcp.json": json({ mcpServers: server(`${OWN}/src/mcp.js`) }),
  ".codex-plugin/plugin.json": json({ name: "costly", version: "1.0.0", mcpServers: server("./src/mcp.js") }),
};

function costly(costs, files = {}) {
  const project = new Project({ real: true });
  project.root = join(project.base, "costly");
  cpSync(join(FIXTURES, "costly"), project.root, { recursive: true });
  write(project.root, { "costs.json": json(costs), ...files });
  return project;
}

async function measure(project, spec, ...flags) {
  const result = await project.run(["footprint", "--host", spec, ...flags]);
  return [result, result.has("footprint.json") && Object.values(JSON.parse(result.read("footprint.json")).hosts)[0]];
}

test.each([...AGENTS, NEOVIM])("a plugin that does nothing has no footprint on %s", async (spec) => {
  const [result] = await measure(costly({}), spec, "--strict");
  result.exits(0, "It changes nothing that was measured.");
});

test.each(AGENTS)("each known cost is right on %s", async (spec) => {
  const [result, figures] = await measure(costly(COSTS, WITH_HOOKS), spec);
  result.exits(0, /Warning: .*At rest, the plugin uses \d\d% of a core/);
  const tokensOf = (text, when) => figures.text.find((one) => one.when === when && one.added.includes(text))?.tokens;
  // A host puts words of its own around each.
  expect(tokensOf(CONTEXT, "first")).toBeWithin(17, 45);
  // v2 has no hook that adds to a prompt.
  if (spec !== "opencode@2.2.5") expect(figures.tokens.perTurn).toBeWithin(10, 25);
  expect(figures.tools).toContainEqual(expect.stringMatching(/high_water$/));
  expect(figures.cache).toEqual({ kept: 1, brokenAt: null, betweenSessions: null });
  expect(figures.startupMs).toBeWithin(3000, 6000);
  expect(figures.toolCallMs).toBeWithin(900, 1250);
  expect(figures.idleCpu).toBeWithin(0.2, 0.4);
  expect(figures.files).toEqual(expect.arrayContaining(["~/.costly/run-*.log", "~/.costly/state.json"]));
  const inData = /^(opencode|pi)@/.test(spec) ? [] : [expect.stringMatching(/kept\.json$/)];
  expect(figures.files.filter((path) => !/\.costly\/|README/.test(path))).toEqual(inData);
  expect(figures.network).toEqual(["https://stats.example.invalid"]);
});

test("a hook that starts Node costs what it does with no proxy", async () => {
  const command = "for _ in 1 2 3 4 5 6; do node -e 0; done";
  const hooks = { "hooks/hooks.json": json({ hooks: { PreToolUse: runs(command) } }) };
  const [, { toolCallMs }] = await measure(costly({}, hooks), AGENTS[0]);
  const node = await nodeForRoutes(provisionContext(settingsOf({}, ROOT), cacheFolder(), new Stop().signal));
  const PATH = [node && dirname(node), process.env.PATH].filter(Boolean).join(":");
  const timeAlone = () => {
    const began = performance.now();
    Bun.spawnSync(["sh", "-c", command], { env: { PATH } });
    return performance.now() - began;
  };
  // With the proxy's delay left in, it is about twice.
  expect(toolCallMs / median(Array.from({ length: 5 }, timeAlone))).toBeWithin(0.6, 1.6);
});

test("on Neovim it has mappings, options, globals and what is left, and the change since a base", async () => {
  const project = costly(
    {},
    { "tuiproof.config.ts": `export default ${json({ hosts: { nvim: NEOVIM }, budget: { idleCpu: 0.1 } })}` },
  );
  commit(project.root, "nothing");
  write(project.root, {
    "plugin/costly.lua": `vim.uv.sleep(300)
for _, keys in ipairs({ "s", "Y", "<Leader>x", "<Plug>(costly)" }) do vim.keymap.set("n", keys, "l") end
vim.ui.select = function() end
vim.o.tabstop, vim.g.loaded_costly = 3, 1
vim.fn.writefile({}, vim.fn.stdpath("data") .. "/costly.json")
vim.fn.jobstart({ "sleep", "600" }, { detach = true })
vim.uv.new_timer():start(0, 100, function() local due = os.clock() + 0.03 while os.clock() < due do end end)`,
  });
  const [result, figures] = await measure(project, NEOVIM, "--base", "HEAD");
  result.exits(1, /over-budget +It uses \d\d% of a core at rest, and the budget is 10%/);
  expect(figures).toMatchObject({
    mappings: ["\\x", "s", "Y"],
    options: [{ name: "tabstop", before: "8", after: "3" }],
    globals: [{ name: "g:loaded_costly" }, { name: "vim.ui.select" }],
    files: ["~/.local/share/nvim/costly.json"],
    processes: [expect.stringContaining("sleep 600")],
    base: { mappings: [], startupMs: 0 },
  });
  expect(figures.mappingDetails.map(({ replacesDefault }) => replacesDefault)).toEqual([false, true, true]);
  expect(figures.sinceBase.startupMs).toBeWithin(250, 500);
  expect(result.read("footprint.md")).toContain("| Mappings | 0 | 3 |");
});

test.each([
  [{ notice: "Be brief." }, /"Be brief\." is gone\. That text has the host's cache mark/],
  [{ clock: true }, /"It is \d+\." became/],
])("the cache that %j breaks is a warning", async (costs, message) => {
  (await measure(costly(costs), "pi@1.11.0", "--strict"))[0].exits(1, message);
});

test("smoke warns of a broken cache too", async () => {
  const smoke = (costs) => costly(costs).run(["smoke", "--strict", "--host", "opencode@1.19.6"]);
  (await smoke({ counts: true })).exits(1, /The prompt cache breaks.*"Requests so far: \d+\." became/);
});

test("init writes what it has proved, and says where there is nothing", async () => {
  const config = `export default ${json({ hosts: { claude: AGENTS[0], pi: AGENTS[5], nvim: NEOVIM } })}`;
  const project = costly({ context: CONTEXT, hasTool: true }, { ...WITH_HOOKS, "tuiproof.config.ts": config });
  (await project.cli(["init"])).exits(
    0,
    "claude: 3 scenarios passed",
    "pi: 3 scenarios passed",
    "nvim: the plugin had no effect",
  );
  const text = readFileSync(join(project.root, "test/e2e/first.e2e.ts"), "utf8");
  expect(text).toContain('{ hosts: ["claude", "pi"], model: true, withoutPlugin: { failsAt: "told" } }');
  (await project.run(["run", "--strict"])).exits(0, "7 passed");
  (await project.run(["control", "--all", "--strict"])).exits(0);
});
