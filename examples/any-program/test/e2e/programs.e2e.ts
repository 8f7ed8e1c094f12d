import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, scenario } from "tuiproof";

scenario("edit-and-save", { hosts: ["nvim"] }, async (app) => {
  await app.keys("osecond 日本語<Esc>0");
  await expect(app.screen.region({ rows: 2 }), "edited").toHaveLines(["first line", "second 日本語"]);
  await app.screen.getByText("本").click();
  await expect(app.screen, "clicked").toHaveCursor({ row: 1, col: 9, shape: "block" });
  await app.keys("i");
  await expect(app.screen, "inserting").toHaveCursor({ shape: "bar" });
  await expect.poll(() => app.terminal.modes.alternateScreen, "full-screen").toBe(true);
  await app.keys("<Esc>:wq<CR>");
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
  await expect
    .poll(() => readFileSync(join(app.workspace, "notes.txt"), "utf8"), "saved")
    .toBe("first line\nsecond 日本語\n");
  await expect(app.terminal, "restored").toBeRestored();
});

scenario("inline-shell", { hosts: ["bash"], model: true, tools: ["curl"] }, async (app) => {
  await app.type("seq 40\n");
  await expect(app.screen.line(-2), "last-number").toHaveLines(["40"]);
  await expect.poll(() => app.terminal.scrollback.slice(0, 3), "scrolled-off").toEqual(["ready> seq 40", "1", "2"]);
  app.model.reply().text("scripted words");
  await app.type(`curl -s $MODEL_URL/chat/completions -d '{"messages":[]}' | grep -o 'scr[a-z]* w[a-z]*'\n`);
  await expect(app.screen.line(-2), "model-reached").toHaveLines(["scripted words"]);
});
