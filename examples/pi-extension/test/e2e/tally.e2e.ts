import { expect, scenario } from "tuiproof";

scenario("tool-and-status", { model: true, withoutPlugin: { failsAt: "status-line" } }, async (app) => {
  await expect(app.footer, "status-line").toContainText("tally: 0");
  app.model.reply().tool("tally_add", { amount: 7 });
  app.model.reply().text("Added seven.");
  await app.submit("add seven");
  await expect(app.transcript, "answered").toContainText("Added seven.");
  await expect(app.footer, "status-updated").toContainText("tally: 7");
  expect(app.model.requests[1].messages.at(-1)).toMatchObject({ role: "tool", content: "The tally is 7." });
});

const early = "printed-before-pi";
const env = { NODE_OPTIONS: `--import=data:text/javascript,process.stdout.isTTY&&console.log('${early}')` };

// From 1.0 pi takes the whole screen, unless it is told to draw inline.
const hostConfig = { tuiMode: "regular" };

scenario("scrollback", { model: true, env, hostConfig, viewport: { cols: 80, rows: 20 } }, async (app) => {
  const history = () => app.terminal.scrollback.join("\n");
  for (const word of ["first", "second"]) {
    app.model.reply().text(`${word} answer${"\n\nfiller".repeat(8)}\n\n${word} ends`);
    await app.submit(`${word} question`);
    await expect(app.transcript, `${word}-answered`).toContainText(`${word} ends`);
  }
  await app.submit("/tally");
  await expect(app.screen, "overlay-open").toContainText("Tally overlay: 0");
  await app.keys("q");
  await expect(app.screen, "overlay-closed").not.toContainText("overlay");
  await expect.poll(history, "early-output-kept").toContain(early);
  await expect.poll(history, "turn-kept").toMatch(/first question[\s\S]*first answer/);

  await app.resize(70, 20);
  // On a resize pi erases the scrollback and draws its own history again. What came before it is lost.
  await expect.poll(history, "early-output-lost-on-resize").not.toContain(early);
  await expect.poll(history, "turn-kept-after-resize").toMatch(/first question[\s\S]*first answer/);
  await expect.poll(history, "overlay-not-kept").not.toContain("overlay");
});
