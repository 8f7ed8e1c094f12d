import { expect, test } from "bun:test";
import { cleanUpAfterAll, Project, standIn } from "../support/project.ts";
import { FIRST, hostArchive, registry } from "../support/registry.ts";

cleanUpAfterAll();

const INIT = `local works = vim.fn.has("nvim-0.11.7") == 0
vim.keymap.set("n", "s", works and "iworks<Esc>" or "ibroken\`\`\`<Esc>")`;

test("it names the first bad release of a plugin that checks the host's version", async () => {
  const scenarios = ({ scenario, expect }) =>
    scenario("says so", async (app) => {
      await app.keys("s");
      await expect(app.part("window"), "said").toHaveLines(["works"], { timeoutMs: 500 });
    });
  const config = { hosts: { nvim: "neovim@0.10.4" }, plugin: { path: "picky" } };
  const project = new Project({ real: true, config, scenarios, files: { "picky/plugin/picky.lua": INIT } });
  const result = (await project.run(["canary"])).exits(
    1,
    "On nvim, the first bad release is 0.11.7",
    "### tuiproof canary: failed",
  );
  expect(result.verdicts).toMatchObject({ "0.10.4": "good", "0.11.6": "good", "0.11.7": "first-bad", "0.12.2": "bad" });
  expect(result.read("canary.md")).toMatch(/Last release that passes: `0.11.6`\n.*keys\("s"\).*````text\nbroken```/s);
});

test("a release that tuiproof cannot drive is no fault of the plugin's", async () => {
  const release = (version, fault) => {
    const script = standIn(version).replace("exec", `FAULT=${fault} exec`);
    return { version, bytes: hostArchive(FIRST, version, { "package/bin/opencode": script }) };
  };
  using server = registry([release("1.99.0", "none"), release("1.99.1", "swallow-text"), release("2.0.0", "none")]);
  const result = await new Project({ env: server.env }).run(["canary"]);
  expect(result.exits(2, "tuiproof cannot drive it").verdicts).toEqual({ "1.99.1": "error" });
});
