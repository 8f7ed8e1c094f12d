// Every locator, matcher and input, seen to pass and to fail on both real hosts.
import { test } from "bun:test";
import { join } from "node:path";
import { expect, launch } from "../../src/index.ts";
import { ROOT } from "../support/project.ts";

const NOW = { timeoutMs: 0 };
const config = join(ROOT, "examples/widget/tuiproof.config.ts");
const fails = (checkpoint) => expect(checkpoint).rejects.toThrow(/^Checkpoint/);

/** The matcher passes with the right value, and fails with the wrong one. */
async function both(subject, matcher, right, wrong) {
  await expect(subject)[matcher](right);
  await fails(expect(subject)[matcher](wrong, NOW));
}

async function polled(read, right, wrong) {
  await expect.poll(read).toEqual(right);
  await fails(expect.poll(read, "wrong", NOW).toEqual(wrong));
}

test.each(["v1", "v2"])("on %s", async (host) => {
  await using app = await launch({
    config,
    host,
    model: true,
    viewport: { cols: 130, rows: 34 },
    timeouts: { stepMs: 15_000 },
  });
  const { prompt, screen, terminal } = app;
  const counter = screen.getByText(/Count: -?\d+/);
  for (const part of ["dialog", "toast", "sidebar", "transcript", "permission", "question", "answer"])
    await fails(expect(app[part]).toBeVisible(NOW));
  await both(app.footer, "toContainText", app.host.version, "0.0.0");
  await polled(() => terminal.title, "OpenCode", "");
  await polled(() => terminal.scrollback, [], ["x"]);
  await polled(
    () => [terminal.modes.alternateScreen, terminal.modes.mouse, terminal.modes.keyboardFlags],
    [true, "motion", 5],
    [false, "off", 0],
  );

  await app.type("Ask anything...");
  await both(prompt, "toHaveLines", ["Ask anything..."], [""]);
  await app.keys("<C-u>");
  const mixed = "日本語 👨‍👩‍👧 e\u0301 end";
  await app.paste(mixed);
  await both(prompt, "toHaveLines", [mixed], [mixed.replace("\u0301", "")]);
  await both(prompt, "toHaveCursor", { col: 15, row: 0, visible: true, shape: "block" }, { col: 14 });
  await both(prompt.region({ col: 12, cols: 3 }), "toHaveText", "end", "nd");
  await app.type(` ${"word ".repeat(14)}last`);
  await both(prompt, "toHaveText", `${mixed} ${"word ".repeat(14)}last`, mixed);
  await both(prompt.line(1), "toHaveText", /^(word )+last$/, /end/);
  const words = prompt.getByText("word");
  await both(words, "toHaveCount", 14, 13);
  await fails(expect(words).toBeVisible(NOW));
  await fails(expect(words.nth(14)).toBeVisible(NOW));
  await both(words.first(), "toHaveText", "word", "last");

  await counter.scroll("down", 2);
  await both(counter, "toHaveText", "Count: -2", "Count: 0");
  await screen.getByText("[+]").click();
  await both(counter, "toHaveStyle", { fg: "#FF8800", bold: true }, { fg: "#00aaff" });
  const plain = app.prompt.getByText("end");
  await expect(plain).toHaveStyle({ bg: "#1e1e1e" });
  await app.keys("<S-Left><S-Left><S-Left><S-Left>");
  await expect(prompt.getByText("last")).not.toHaveStyle({ bg: "#1e1e1e" });
  await fails(expect(plain).not.toHaveStyle({ bg: "#1e1e1e" }, NOW));
  await app.keys("<Right>");

  await app.keys("<C-l>");
  await both(app.dialog, "toContainText", "The count is -1", "The count is 0");
  await fails(expect(app.dialog, "never-written").toMatchSnapshot());
  await app.keys("<Esc>");
  await expect(app.dialog).not.toBeVisible();
  await app.command("Switch theme");
  await expect(app.dialog.line(0)).toContainText("Themes");
  await app.keys("<Esc>");
  await expect(app.dialog).not.toBeVisible();

  app.model.reply().reasoning("pondering").text("alpha beta gamma");
  await app.submit();
  await both(app.transcript, "toContainText", "alpha beta gamma", "delta");
  await both(app.sidebar, "toContainText", "Count: -1", "alpha");
  await polled(async () => (await app.session.messages()).at(-1), { role: "assistant", text: "alpha beta gamma" }, {});
  await polled(() => terminal.titles.at(-1), "OC | Scripted session", "OpenCode");
  await app.transcript
    .getByText("alpha")
    .dragTo(app.transcript.getByText("beta"), { position: { col: 0, row: 0 }, targetPosition: { col: 3, row: 0 } });
  await expect.poll(() => app.clipboard.text).toMatch(/^alpha beta?$/);
  await app.keys("<C-g>");
  await both(app.toast, "toContainText", "Copied -1", "Copied 0");
  await polled(() => app.clipboard.text, "-1", "");

  await app.blur();
  await app.keys("<C-n>");
  await polled(() => terminal.notifications.at(-1)?.body, "The count is -1", undefined);
  await app.focus();
  await expect(terminal).toNotFlicker();
  await fails(expect(terminal).not.toNotFlicker(NOW));
  await app.resize(90, 24);
  await expect(app.sidebar).not.toBeVisible();
  await expect(prompt).toHaveLines([""]);
  expect(screen.lines()).toHaveLength(24);

  // Closing this dialog saves the theme, so v2 ends while it holds a lock.
  await app.command("Switch theme");
  await expect(app.dialog).toContainText("Themes");
  await app.restart();
  await both(counter, "toHaveText", "Count: -1", "Count: 0");
  await app.signal("SIGKILL");
  expect(await app.waitForExit()).toEqual({ code: null, signal: "SIGKILL" });
  await fails(expect(terminal).toBeRestored(NOW));
  await app.restart();
  await app.keys("<C-c>");
  await app.waitForExit();
  await expect(terminal).toBeRestored();
  await app.restart();
  await expect(app.command("No such command")).rejects.toThrow("Enter was not sent");
});
