import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, scenario } from "tuiproof";

const files = { "notes/keep.txt": "precious" };
/** What the host told the model of the tool call before this request. */
const resultIn = (app, request) => JSON.stringify(app.model.requests[request]?.messages.at(-1));

scenario("refuses a command", { model: true, files, withoutPlugin: { failsAt: "kept" } }, async (app) => {
  app.model.reply().shell("rm -r notes");
  app.model.reply().tool("guard_report", {});
  app.model.reply().text("I may not.");
  await app.submit("Clean up.");
  await expect(app.transcript, "answered").toContainText("I may not.");
  await expect.poll(() => existsSync(join(app.workspace, "notes/keep.txt")), "kept").toBe(true);
  expect(resultIn(app, 1)).toContain("The guard refuses: rm -r notes");
  expect(resultIn(app, 2)).toContain("Refused so far: rm -r notes");
});

const pluginOptions = { refuse: "^touch secret" };

scenario("goes by its options", { model: true, pluginOptions, withoutPlugin: { failsAt: "made" } }, async (app) => {
  app.model.reply().shell("touch secret");
  app.model.reply().shell("touch public");
  app.model.reply().text("One of two.");
  await app.submit("Make two files.");
  await expect(app.transcript, "answered").toContainText("One of two.");
  const made = () => ["secret", "public"].filter((name) => existsSync(join(app.workspace, name)));
  await expect.poll(made, "made").toEqual(["public"]);
});
