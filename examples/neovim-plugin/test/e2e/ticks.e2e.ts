import { expect, type NeovimClient, scenario } from "tuiproof";

// Neovim has no timers here that a red would have to wait for.
const timeouts = { stepMs: 2000 };

scenario("the mapping ticks and unticks", { timeouts, withoutPlugin: { failsAt: "ticked" } }, async (app) => {
  await app.keys("<Space>x");
  await expect(app.part("window"), "ticked").toHaveLines(["- [x] milk", "- [x] bread", "- [ ] tea"]);
  await app.keys("j<Space>x");
  await expect(app.part("window").line(1), "unticked").toHaveLines(["- [ ] bread"]);

  const neovim = app.client as NeovimClient;
  expect(await neovim.buffer()).toEqual(["- [x] milk", "- [ ] bread", "- [ ] tea"]);
  expect(await neovim.cursor()).toEqual({ row: 2, col: 0 });
});

scenario("a ticked item is struck out", { timeouts, withoutPlugin: { failsAt: "struck" } }, async (app) => {
  await app.keys("G03lrx");
  await expect(app.part("window").getByText("tea"), "struck").toHaveStyle({ fg: "#55aa55", strikethrough: true });
});

scenario("the command shows what is open", { timeouts, withoutPlugin: { failsAt: "listed" } }, async (app) => {
  await app.keys(":Ticks<CR>");
  await expect(app.part("float"), "listed").toHaveLines(["milk", "tea"]);
  await app.keys("q");
  await expect(app.part("float"), "closed").not.toBeVisible();
});
