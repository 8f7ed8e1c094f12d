import { expect, scenario } from "tuiproof";

const withoutPlugin = { failsAt: "drawn" };

for (const viewport of [
  { cols: 80, rows: 24 },
  { cols: 160, rows: 50 },
]) {
  // The fence is made of focus events, and part of this is about focus.
  scenario(`widget-${viewport.cols}x${viewport.rows}`, { viewport, withoutPlugin, settle: "window" }, async (app) => {
    const counter = app.screen.getByText(/Count: -?\d+/);
    await expect(counter, "drawn").toHaveText("Count: 0");
    await app.keys("<C-y>");
    await expect(counter, "by-key").toHaveText("Count: 1");
    await expect(counter, "odd-is-orange").toHaveStyle({ fg: "#ff8800", bold: true });
    await app.screen.getByText("[+]").click();
    await expect(counter, "by-click").toHaveText("Count: 2");
    await counter.scroll("up");
    await expect(counter, "by-wheel").toHaveText("Count: 3");

    await app.keys("<C-l>");
    await expect(app.dialog, "dialog").toMatchSnapshot();
    await app.keys("<Esc>");
    await expect(app.dialog, "dialog-closed").not.toBeVisible();

    await app.keys("<C-g>");
    await expect(app.toast, "toast").toHaveLines(["Widget", "", "Copied 3"]);
    await expect.poll(() => app.clipboard.history, "copied").toEqual(["3"]);

    await app.focus();
    await app.keys("<C-n><C-y>");
    await app.blur();
    await app.keys("<C-n>");
    const notified = [{ via: "osc777", title: "Widget", body: "The count is 4" }];
    await expect.poll(() => app.terminal.notifications, "notified-only-unfocused").toEqual(notified);
    await expect(app.terminal, "steady").toNotFlicker();
  });
}

scenario("widget-stores", { withoutPlugin }, async (app) => {
  const counter = app.screen.getByText(/Count: \d+/);
  await expect(counter, "drawn").toHaveText("Count: 0");
  await app.keys("<C-y><C-y>");
  await expect(counter, "counted").toHaveText("Count: 2");
  await app.restart();
  await app.keys("<C-y>");
  await expect(counter, "counts-on").toHaveText("Count: 3");
});
