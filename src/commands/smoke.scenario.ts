// The scenario of `tuiproof smoke`. That the plugin is installed and active is checked before any body starts.

import { scenario } from "../scenario/declare.ts";
import { expect } from "../scenario/expect.ts";

scenario("smoke", async (app) => {
  await app.type("tuiproof smoke");
  await expect(app.prompt, "takes-keys").toContainText("tuiproof smoke");
});
