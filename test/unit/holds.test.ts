// What must stay true is judged in every frame, and again at the end.
import { expect as check, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "../../src/index.ts";
import { PlayedPty, play } from "../support/played-host.ts";
import { cleanUpAfterAll } from "../support/project.ts";

cleanUpAfterAll();

/** Both frames are in the recording before anything can read the screen between them. */
function flash(pty, text = "ERROR") {
  pty.draw({ banner: text });
  pty.draw({ banner: "" });
}

function played(body, setup) {
  const pty = new PlayedPty();
  return play((app) => body(app, pty, app.part("banner")), { pty: () => pty, ...setup });
}

const unmarked = (pty) => {
  for (const read of ["\x1b[HERROR", "\x1b[H\x1b[K"]) pty.print(read);
};

test.concurrent.each([
  ["a locator", flash, (banner, options) => expect(banner).not.toContainText("ERROR", options)],
  ["a locator, outside marks", unmarked, (banner, options) => expect(banner).not.toContainText("ERROR", options)],
  ["a poll", flash, (banner, options) => expect.poll(() => banner.lines(), options).toEqual([""])],
])("one frame breaks the hold of %s, and is the evidence", async (_, disturb, holds) => {
  const { error, evidence } = await played(async (_app, pty, banner) => {
    const timer = setInterval(disturb, 100, pty);
    await holds(banner, { holdMs: 2000, timeoutMs: 0 }).finally(() => clearInterval(timer));
  });
  check(error.message).toMatch(/did not stay so.*\n.*\nReceived: \["ERROR"\]/);
  check(readFileSync(join(evidence, "failure.txt"), "utf8")).toStartWith("ERROR");
});

test.concurrent.each([
  ["failed", "ERROR", (app) => app.part("banner")],
  ["failed", "ERROR", (app) => app.screen.getByText(/E\w+/)],
  ["passed", "ERROR", (app) => app.prompt],
  ["passed", "fine", (app) => app.part("banner")],
])("toNeverShow has %s after a past frame that said %s (%#)", async (status, text, locate) => {
  const record = await played(async (app, pty) => {
    flash(pty, text);
    await app.type("a");
    await expect(app.prompt).toHaveLines(["a"]);
    await expect(locate(app)).toNeverShow("error", { ignoreCase: true });
  });
  check(record.status).toBe(status);
});

test.concurrent("toNeverShow sees past a restart and after itself, but not into beforeEach", async () => {
  const never = (app) => expect(app.screen).toNeverShow("ERROR");
  const keys = { "!": flash };
  const flashes = (app) => app.type("!");
  const records = await Promise.all([
    play(
      (app) =>
        flashes(app)
          .then(app.restart)
          .then(() => never(app)),
      { keys },
    ),
    played((app, pty) => never(app).then(() => flash(pty))),
    play(never, { keys, hooks: { beforeEach: [flashes] } }),
  ]);
  check(records.map(({ status }) => status)).toEqual(["failed", "failed", "passed"]);
});

test.concurrent.each([
  ["for good", (pty) => pty.draw({ text: "CORRUPT" })],
  ["for one frame", (pty) => ["CORRUPT", "a"].map((text) => pty.draw({ text }))],
])("a checkpoint before the last fails when it is spoiled %s", async (_, spoil) => {
  const { error } = await played(async (app, pty, banner) => {
    await app.type("a");
    await expect(app.prompt, "typed").toHaveLines(["a"]);
    await expect(banner, "quiet").toHaveLines([""]);
    spoil(pty);
  });
  check(error.message).toStartWith('Checkpoint "typed" passed, but did not hold');
});

test.concurrent("what the scenario saw go, or sent input after, need not hold", async () => {
  const { error } = await played(async (app, pty, banner) => {
    await expect(app.prompt).toHaveLines([""]);
    await app.type("a");
    pty.draw({ banner: "toast" });
    await expect(banner).toHaveLines(["toast"]);
    await expect(app.prompt).toHaveLines(["a"]);
    pty.draw({ banner: "" });
    await expect(banner).toHaveLines([""]);
  });
  check(error).toBeNull();
});

test.concurrent("a hold that began again, and a toNeverShow before every input, draw a warning", async () => {
  const { warnings } = await played(async (app, pty, banner) => {
    await expect(banner).toNeverShow("ERROR");
    await app.type("a");
    await expect(app.prompt).toHaveLines(["a"]);
    let readings = 0;
    const read = () => {
      if (++readings === 5) flash(pty);
      return banner.lines();
    };
    await expect.poll(read, "calm", { holdMs: 300 }).toEqual([""]);
  });
  check(warnings).toEqual([check.stringContaining('"calm" was broken'), check.stringContaining("Put it last")]);
});
