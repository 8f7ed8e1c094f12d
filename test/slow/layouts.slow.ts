// The prompt, a dialog and a toast, at every narrow width and in every built-in theme. One boot serves many.
import { test } from "bun:test";
import { join } from "node:path";
import { cleanUpAfterAll, FIXTURES, Project } from "../support/project.ts";

cleanUpAfterAll();

const WIDTHS = [...Array.from({ length: 21 }, (_, index) => 40 + index), 80, 300];
const THEMES =
  `aura ayu carbonfox catppuccin catppuccin-frappe catppuccin-macchiato cobalt2 cursor dracula everforest flexoki
  github gruvbox kanagawa lucent-orng material matrix mercury monokai nightowl nord one-dark opencode orng osaka-jade
  palenight rosepine solarized synthwave84 system tokyonight vercel vesper zenburn`.split(/\s+/);

const scenarios = ({ scenario, expect, WIDTHS, THEMES }) => {
  async function readsAll(app, name) {
    await expect(app.prompt, `${name}: empty`).toHaveLines([""]);
    await app.type("alpha");
    await expect(app.prompt, `${name}: typed`).toHaveLines(["alpha"]);
    await app.keys("<C-l>");
    await expect(app.dialog, `${name}: dialog`).toHaveText("Hello esc first second ok");
    await app.keys("<Esc><C-g>");
    await expect(app.toast, `${name}: toast`).toHaveLines(["Note", "", "saved it all"]);
    await app.keys("<C-u>");
    await expect(app.toast, `${name}: no toast`).not.toBeVisible();
  }

  scenario("widths", { viewport: { cols: 40, rows: 34 } }, async (app) => {
    for (const cols of WIDTHS) {
      await app.resize(cols, 34);
      await readsAll(app, `${cols} columns`);
    }
  });

  scenario("themes", async (app) => {
    for (const theme of THEMES) {
      await app.command("Switch theme");
      await expect(app.dialog).toContainText("Themes");
      await app.type(theme);
      await expect(app.dialog.getByText(new RegExp(`^[ ●]*${theme}$`)), `${theme}: listed`).toHaveCount(2);
      await app.keys("<CR>");
      await readsAll(app, theme);
    }
  });

  const hostConfig = { tui: { theme: "lucent-orng" }, cli: { theme: { name: "lucent-orng" } } };
  scenario("starts with no background", { hostConfig, viewport: { cols: 40, rows: 34 } }, async (app) => {
    await expect(app.screen).not.toContainText("╹");
    await readsAll(app, "start");
  });
};

test.each(["opencode@1.18.34", "opencode@2.0.15"])("%s is read rightly", async (spec) => {
  const config = { plugin: { path: join(FIXTURES, "overlays") }, hosts: { host: spec } };
  (await new Project({ real: true, config, scenarios, values: { WIDTHS, THEMES } }).run()).exits(0);
});
