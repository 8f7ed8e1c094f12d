import { expect, scenario } from "tuiproof";

scenario("question-paste", { model: true }, async (app) => {
  const turn = app.model.reply().hold().question("Which colour should the button be?", ["Red", "Blue"]);
  await app.submit("ask me");
  await turn.held;
  turn.release();
  await expect(app.question, "choices").toContainText(/1\. Red\s+2\. Blue\s+3\. Type your own answer/);
  await app.keys("<Down><Down>");
  await expect(app.question.getByText("Type your own answer"), "own-answer-offered").toBeVisible();
  await app.keys("<CR>");
  await expect(app.answer, "editor-open").toHaveLines([""]);
  await app.type("hello world");
  await expect(app.answer, "answer-typed").toHaveLines(["hello world"]);
  await app.keys("<Esc>");
  await app.write("a\x1b[200~X\x1b[201~");
  await expect(app.answer, "pasted-after").toHaveLines(["hello worldX"]);
});
