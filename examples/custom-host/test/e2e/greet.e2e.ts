import { expect, scenario } from "tuiproof";

scenario("greets", { withoutPlugin: { failsAt: "greeted" } }, async (app) => {
  await app.type("world");
  await expect(app.prompt, "typed").toHaveLines(["world"]);
  await app.keys("<CR>");
  await expect(app.screen, "greeted").toContainText("Hello, world!");
});
