import { expect, scenario } from "tuiproof";

scenario("cold-install", { cold: true, withoutPlugin: "passes" }, async (app) => {
  await app.type("cold package loaded");
  await expect(app.prompt, "typed").toHaveLines(["cold package loaded"]);
});

const withoutPlugin = { failsAt: "word-home", received: ["one two three0"] };

scenario("word-motion", { withoutPlugin }, async (app) => {
  await app.type("one two three");
  await app.keys("<Esc>0");
  await expect(app.prompt, "word-home").toHaveLines(["one two three"]);
  await app.keys("wiX");
  await expect(app.prompt, "word-inserted").toHaveLines(["one Xtwo three"]);
});

scenario("change-in-quotes", async (app) => {
  await app.type('say "old" now');
  await app.keys('<Esc>0wci"');
  await expect(app.prompt, "quotes-emptied").toHaveLines(['say "" now']);
  await app.type("new");
  await expect(app.prompt, "quotes-filled").toHaveLines(['say "new" now']);
});

scenario("multiline-undo", async (app) => {
  await app.type("alpha\nbravo\ncharlie");
  await expect(app.prompt, "three-lines").toHaveLines(["alpha", "bravo", "charlie"]);
  await app.keys("<Esc>ggjdG");
  await expect(app.prompt, "deleted").toHaveLines(["alpha", ""]);
  await app.keys("u");
  await expect(app.prompt, "undone").toHaveLines(["alpha", "bravo", "charlie"]);
});
