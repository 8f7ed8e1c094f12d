import { expect, scenario } from "tuiproof";

scenario("leaves the host its own keys", { model: true }, async (app) => {
  await app.keys("<C-p>");
  await expect(app.dialog, "palette").toBeVisible();
  await app.keys("<Esc>");
  await expect(app.dialog, "one Escape closes it").not.toBeVisible();

  app.model.reply().text("Hello.");
  await app.submit("hi");
  await expect(app.transcript, "answered").toContainText("Hello.");
  const turn = app.model.reply().text("So.").hold();
  await app.keys("again<Esc><CR>");
  await turn.held;
  await app.type("next");
  await expect(app.prompt, "a new prompt takes text").toHaveLines(["next"]);
  await app.keys("<Esc><Esc><Esc>");
  await expect.poll(() => turn.aborted, "Escape in normal mode interrupts").toBe(true);
});
