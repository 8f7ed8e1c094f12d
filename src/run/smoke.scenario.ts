// The scenario of `tuiproof smoke`. That the plugin is installed and active is checked before any body starts.
import { expect } from "../scenario/expect.ts";
import { scenario } from "../scenario/registry.ts";

scenario("smoke", async (app) => {
  await app.type("tuiproof smoke");
  await expect(app.prompt, "takes-keys").toContainText("tuiproof smoke");
});
