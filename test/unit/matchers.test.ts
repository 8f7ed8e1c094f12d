// Each matcher, seen to pass and to fail on a host that is played in this process.
import { expect as check, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "../../src/index.ts";
import { play } from "../support/played-host.ts";
import { cleanUpAfterAll, temporary } from "../support/project.ts";

cleanUpAfterAll();

const NOW = { timeoutMs: 0 };
const keys = {
  "!": (pty) => pty.draw({ banner: "\x1b[1;38;2;255;0;0malert  alert" }),
  "#": (pty) => pty.print("\x1b[2J"),
  "^": (pty) => pty.print("\x1b[?2004h"),
  q: (pty) => pty.quit(),
};

async function statusOf(input, assertion) {
  const body = async (app) => {
    await app.type(input);
    await assertion(app);
  };
  const { status, error } = await play(body, { keys });
  return error ? `${status}: ${error.kind ?? error.message}` : status;
}

const banner = (app) => app.part("banner");
const alerts = (app) => banner(app).getByText("alert");

test.concurrent.each([
  ["toHaveLines", (app) => app.prompt, ["ab"], ["a"]],
  ["toHaveText", banner, "alert alert", "alert"],
  ["toHaveText", banner, /^alert a/, /^lert/],
  ["toContainText", banner, "rt  al", "rt al"],
  ["toContainText", banner, /t {2}a/, /b/],
  ["toHaveCount", alerts, 2, 1],
  ["toHaveStyle", banner, { bold: true, fg: "#FF0000" }, { bold: true, fg: "#ff0001" }],
  ["toHaveCursor", (app) => app.prompt, { col: 2, row: 0 }, { col: 1 }],
])(
  "%s passes on what is there and fails on what is not, and its .not does the reverse",
  async (matcher, locate, right, wrong) => {
    const statuses = await Promise.all([
      statusOf("ab!", (app) => expect(locate(app))[matcher](right, NOW)),
      statusOf("ab!", (app) => expect(locate(app))[matcher](wrong, NOW)),
      statusOf("ab!", (app) => expect(locate(app)).not[matcher](wrong, NOW)),
      statusOf("ab!", (app) => expect(locate(app)).not[matcher](right, NOW)),
    ]);
    check(statuses).toEqual(["passed", "failed: checkpoint", "passed", "failed: checkpoint"]);
  },
);

const afterExit = (assertion) => async (app) => {
  await app.waitForExit();
  await assertion(app);
};

test.concurrent.each([
  ["toBeVisible", "ab", "a", (app) => expect(app.screen.getByText("ab")).toBeVisible(NOW)],
  ["toBeVisible, of one match", "ab", "abab", (app) => expect(app.screen.getByText("ab")).toBeVisible(NOW)],
  ["not.toBeVisible", "a", "ab", (app) => expect(app.screen.getByText("ab")).not.toBeVisible(NOW)],
  ["a .not of what may be absent", "!", "a", (app) => expect(alerts(app).first()).not.toHaveText("x", NOW)],
  ["expect.poll", "ab", "a", (app) => expect.poll(() => app.prompt.lines(), "p", NOW).toEqual(["ab"])],
  ["expect.poll.not", "a", "ab", (app) => expect.poll(() => app.prompt.lines(), "p", NOW).not.toEqual(["ab"])],
  ["toNotFlicker", "a", "#", (app) => expect(app.terminal).toNotFlicker(NOW)],
  ["toBeRestored", "q", "^q", afterExit((app) => expect(app.terminal).toBeRestored(NOW))],
])("%s passes after %j and fails after %j", async (_, good, bad, assertion) => {
  const statuses = await Promise.all([statusOf(good, assertion), statusOf(bad, assertion)]);
  check(statuses).toEqual(["passed", "failed: checkpoint"]);
});

test.concurrent("toMatchSnapshot fails on another screen and on no file, and plain names are safe file names", async () => {
  const file = join(temporary(), "a.e2e.ts");
  writeFileSync(
    file,
    `import { expect } from ${JSON.stringify(join(import.meta.dir, "../../src/index.ts"))};
    export const types = (text, name) => async (app) => {
      await app.type(text);
      await expect(app.prompt, name).toMatchSnapshot({ timeoutMs: 0 });
    };`,
  );
  mkdirSync(`${file}.snapshots`);
  writeFileSync(`${file}.snapshots/one.typed.played.txt`, "ab\n");
  const { types } = await import(file);
  const records = await Promise.all([
    play(types("ab", "typed")),
    play(types("a", "typed")),
    play(types("ab", "other")),
    play(types("ab", "../a/b"), { name: "x > y", updateSnapshots: true }),
  ]);
  check(records.map(({ status }) => status)).toEqual(["passed", "failed", "failed", "passed"]);
  const [, written] = /Wrote the snapshot (.*)\.$/.exec(records[3].warnings[0]);
  check(written.slice(file.length)).toMatch(/^\.snapshots\/x-y-\w{8}\.a-b-\w{8}\.played\.txt$/);
  const buggy = { knownBug: { failsAt: "typed" }, updateSnapshots: true };
  const known = [await play(types("a", "typed"), buggy), await play(types("a", "typed"), { ...buggy, name: "new" })];
  check(known.map(({ status }) => status)).toEqual(["known-bug", "failed"]);
  check(readFileSync(written, "utf8")).toBe("ab\n");
});
