// Typing, reading and cleaning up, on the real driver and the real system.
import { expect, test } from "bun:test";
import { eastAsianWidth } from "get-east-asian-width";
import EMOJI from "unicode-emoji-json/data-ordered-emoji.json";
import { Emulator } from "../../src/terminal/emulator.ts";
import { one } from "../support/code.ts";
import { driverWidths } from "../support/driver-widths.ts";
import { BUN, CLI, cleanUpAfterAll, Project, run } from "../support/project.ts";
import { registry } from "../support/registry.ts";

cleanUpAfterAll();

const program = (command, ready) => ({
  config: { plugin: false, hosts: { v1: { command, ready } } },
  env: { TUIPROOF_V1_BIN: undefined },
});

test("the emulator and the driver agree on the width of every emoji and every wide character", async () => {
  const wide = Array.from({ length: 0x40000 }, (_, codePoint) => codePoint).filter((one) => eastAsianWidth(one) === 2);
  const texts = [...EMOJI, ...wide.map((codePoint) => String.fromCodePoint(codePoint))];
  const theirs = await driverWidths(texts);
  using emulator = new Emulator({ cols: 6, rows: 1 });
  const ours = [];
  emulator.onFrame(({ cursor }) => ours.push(cursor.col - 1));
  await Promise.all(texts.map((text) => emulator.write(Buffer.from(`\r\x1b[Ka${text}`))));
  expect(theirs.length).toBeGreaterThan(180_000);
  expect(texts.filter((_, index) => ours[index] !== theirs[index])).toEqual([]);
});

test.concurrent("a program with no fence has run a key's timers before it gets the next", async () => {
  const script = `let text = "";
    process.stdin.setRawMode(true).on("data", (keys) => {
      for (const key of String(keys)) {
        if (key === "a") setTimeout(() => setTimeout(() => console.log((text += "A"))));
        else console.log((text += key));
      }
    });
    console.log("ready");`;
  const scenarios = one(async ({ app, expect }) => {
    await app.type("ab".repeat(25));
    await expect(app.screen).toContainText("Ab".repeat(25));
  });
  (await run({ ...program([...BUN, "-e", script], "ready"), scenarios })).exits(0);
});

test.concurrent("a program may print its ready text and exit at once", async () => {
  const scenarios = one(async ({ app, expect }) => {
    expect(await app.waitForExit()).toMatchObject({ code: 0 });
    await expect(app.screen).toContainText("2999\n3000");
  });
  (await run({ ...program(["seq", "1", "3000"], "3000"), scenarios })).exits(0);
});

test.concurrent("a program is named with no version", async () => {
  const scenarios = one(({ app, expect }) => expect(app.screen).toContainText("here"));
  const result = (await run({ ...program(["sh", "-c", "echo here; sleep 600"], "here"), scenarios })).exits(0);
  expect(result.output).toMatch(/: \w+ \(path\), no plugin/);
});

test.concurrent("a program is told the size of its window", async () => {
  const script = `stty raw -echo; printf '\\033[18t'; echo "got $(head -c 11 | tail -c 9)"; sleep 600`;
  const scenarios = one(({ app, expect }) => expect(app.screen).toContainText("got 8;34;110t"));
  (await run({ ...program(["sh", "-c", script], "got"), scenarios })).exits(0);
});

/** As a user who is not root, for whom permissions count. */
const UNPRIVILEGED = ["unshare", "--map-user=1000", "--map-group=1000", ...CLI];

test.concurrent("a read-only folder in a sandbox is removed like any other", async () => {
  const scenarios = one(async ({ app, fs, typesAbc }) => {
    fs.mkdirSync(`${app.home}/locked/inner`, { recursive: true });
    fs.chmodSync(`${app.home}/locked`, 0o500);
    await typesAbc(app);
  });
  const result = await new Project({ scenarios }).start([...UNPRIVILEGED, "run", "--out", "OUT"]).done;
  expect(result.exits(0).has("work")).toBe(false);
});

test.concurrent("a cache that cannot be written is named, with the way round it", async () => {
  using server = registry();
  const project = new Project({ env: server.env });
  const readOnly = `mkdir -p "$HOME/.cache" && mount -t tmpfs -o ro none "$HOME/.cache" && exec "$@"`;
  const result = await project.start(["unshare", "-rm", "sh", "-c", readOnly, "sh", ...CLI, "run", "--out", "OUT"])
    .done;
  result.exits(2, /the cache \S+ cannot be written \(EROFS\)/, "--no-cache");
});
