import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, scenario } from "tuiproof";

const model = { model: true };

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

scenario("quit-while-held", model, async (app) => {
  const turn = app.model.reply().text("first half").hold().text(" second half");
  await app.submit("hello");
  await turn.held;
  await expect(app.transcript, "streaming").toContainText("first half");
  await app.keys("<C-c>");
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
  turn.release();
  await expect(app.screen, "held-text-never-shown").not.toContainText("second half");
  await expect(app.terminal, "terminal-restored").toBeRestored();
});

scenario("interrupt-stream", model, async (app) => {
  const turn = app.model.reply().text("first half").hold().text("second half");
  await app.submit("hello");
  await turn.held;
  await expect(app.screen, "streaming").toContainText("first half");
  await app.keys("<Esc><Esc>");
  await expect.poll(() => turn.aborted, "aborted").toBe(true);
});

scenario("submit-during-turn", model, async (app) => {
  const turn = app.model.reply().text("working").hold();
  app.model.reply().text("got the follow-up");
  await app.submit("first message");
  await turn.held;
  await app.submit("follow-up message");
  turn.release();
  await expect(app.transcript, "answered").toContainText("got the follow-up");
  await expect.poll(() => app.session.status(), "idle").toBe("idle");
  const mentions = (request) => JSON.stringify(request.messages).split("follow-up message").length - 1;
  await expect.poll(() => app.model.requests.map(mentions), "sent-once").toEqual([0, 1]);
});

// Outside a git repository v2 searches files with ripgrep, which it would download.
const setup = ({ workspace, env }) => Bun.$`git init -q ${workspace}`.env(env);

scenario("mention-file", { model: true, files: { "notes.txt": "the heron flies at dawn\n" }, setup }, async (app) => {
  app.model.reply().text("read it");
  await app.type("see @notes");
  await expect(app.screen.getByText("notes.txt"), "offered").toBeVisible();
  await app.keys("<Tab>");
  await expect(app.prompt, "mentioned").toHaveLines(["see @notes.txt"]);
  await app.submit();
  await expect(app.transcript, "answered").toContainText("read it");
  await expect
    .poll(() => JSON.stringify(app.model.requests[0].messages), "content-sent")
    .toContain("the heron flies at dawn");
});

scenario("interrupt-shell", model, async (app) => {
  const pidFile = join(app.workspace, "pid");
  const states = async () => (await app.session.toolCalls()).map(({ state }) => state);
  app.model.reply().shell("echo $$ > pid; exec sleep 600");
  await app.submit("run it");
  await expect.poll(() => readFileSync(pidFile, "utf8"), "started").toMatch(/^\d+\n$/);
  await expect.poll(states, "running").toEqual(["running"]);
  await expect(app.footer, "shown-running").toContainText("esc interrupt");
  const pid = Number(readFileSync(pidFile, "utf8"));
  expect(isAlive(pid)).toBe(true);
  await app.keys("<Esc><Esc>");
  await expect.poll(states, "tool-ended").toEqual([app.host.version.startsWith("1.") ? "completed" : "error"]);
  await expect.poll(() => app.session.status(), "idle").toBe("idle");
  await expect(app.screen, "nothing-shown-running").not.toContainText(/⋯ (echo|exec)|esc (again to )?interrupt/);
  await expect.poll(() => isAlive(pid), "process-gone").toBe(false);
  for (const word of ["second", "third"]) {
    app.model.reply().text(`${word} answer`);
    await app.submit(`${word} message`);
    await expect(app.transcript, `${word}-answered`).toContainText(`${word} answer`);
    await expect.poll(() => app.session.status(), `${word}-ended`).toBe("idle");
  }
  const asked = () => app.model.requests.map(({ lastUserText }) => lastUserText);
  await expect.poll(asked, "a-turn-each").toEqual(["run it", "second message", "third message"]);
});

scenario("permission", { model: true, hostConfig: { permission: { bash: "ask" } } }, async (app) => {
  const made = (name) => existsSync(join(app.workspace, name));
  app.model.reply().shell("touch refused");
  await app.submit("make the first file");
  await expect(app.permission, "asks").toContainText("touch refused");
  await expect(app.submit("stray words", { timeoutMs: 500 })).rejects.toThrow(
    "a dialog (the permission form) is open. Nothing was sent.",
  );
  await app.keys("<Esc>");
  await expect(app.permission, "dismissed").not.toBeVisible();
  await expect.poll(() => app.session.status(), "idle").toBe("idle");

  app.model.reply().shell("touch allowed");
  app.model.reply().text("the file is made");
  await app.submit("make the second file");
  await expect(app.permission, "asks-again").toContainText(/touch allowed[\s\S]*Allow once/);
  await app.keys("<CR>");
  await expect(app.transcript, "finished").toContainText("the file is made");
  await expect.poll(() => [made("refused"), made("allowed")], "only-the-allowed-ran").toEqual([false, true]);
});

scenario("long-paste", model, async (app) => {
  const text = Array.from({ length: 1000 }, (_, index) => `${index}`.padStart(5, "-")).join("");
  app.model.reply().text("all of it arrived");
  await app.submit(text);
  await expect(app.transcript, "answered").toContainText("all of it arrived");
  await expect
    .poll(() => app.model.requests.map(({ lastUserText }) => lastUserText.trim()), "once-and-whole")
    .toEqual([text]);
});

scenario("model-faults", model, async (app) => {
  app.model.reply().error(500, "the model fell over");
  const dropped = app.model.reply().text("half an ans").hold().disconnect();
  app.model.reply().text("recovered at last");
  await app.submit("hello");
  await expect(app.screen, "status-shown").toContainText("the model fell over");
  await dropped.held;
  await expect(app.transcript, "half-shown").toContainText("half an ans");
  dropped.release();
  await expect(app.screen, "drop-shown").toContainText(/Connection reset|ECONNRESET/);
  await expect(app.transcript, "recovered").toContainText("recovered at last");
});
