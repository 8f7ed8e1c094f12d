import { expect, scenario } from "tuiproof";

scenario("commands", async (app) => {
  await app.type("alpha beta gamma");
  await app.keys("<Esc>");
  await expect(app.prompt, "escape-steps-back").toHaveCursor({ col: 15, row: 0 });
  await app.keys("bbcwnew<Esc>");
  await expect(app.prompt, "word-changed").toHaveLines(["alpha new gamma"]);
  await app.write("0wiX");
  await expect(app.prompt, "one-burst").toHaveLines(["alpha Xnew gamma"]);
  await app.keys('<Esc>x$hlxA "q"<Esc>0ci"');
  await expect(app.prompt, "quotes-emptied").toHaveLines(['alpha new gamm ""']);
  await app.keys("<Esc>u");
  await expect(app.prompt, "undone").toHaveLines(['alpha new gamm "q"']);
  await app.keys("A<C-j>日本 two<Esc>k0dwGdw");
  await expect(app.prompt, "both-lines").toHaveLines(['new gamm "q"', "two"]);
});
