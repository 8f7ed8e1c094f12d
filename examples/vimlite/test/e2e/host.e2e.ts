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

scenario("a motion keeps a paste whole", async (app) => {
  await app.paste("a\nb\nc\nd");
  await expect(app.prompt, "summarised").toHaveLines(["[Pasted ~4 lines]"]);
  await app.keys("<Esc>0A<BS><BS>x");
  await expect(app.prompt, "deleted as one").toHaveLines(["x"]);
});

scenario("lets go of the keys once it is turned off", async (app) => {
  await app.keys("ab<Esc>x");
  await expect(app.prompt, "on").toHaveLines(["a"]);
  await app.command("Plugins");
  await expect(app.dialog, "listed").toContainText("vimlite");
  await app.type("vimlite");
  await app.keys("<CR>");
  await expect(app.dialog, "turned off").toContainText(/disabled|enable enter/);
  await app.keys("<Esc>");
  await expect(app.dialog, "closed").not.toBeVisible();
  await app.keys("x");
  await expect(app.prompt, "off").toHaveLines(["xa"]);
});
