// No wrong argument, and no unfinished expect, is ever a pass.
import { expect as check, test } from "bun:test";
import fc from "fast-check";
import { expect } from "../../src/index.ts";
import { launchPlayed, play } from "../support/played-host.ts";
import { cleanUpAfterAll } from "../support/project.ts";
import { SEEDED } from "../support/screens.ts";

cleanUpAfterAll();

const keys = { "!": (pty) => pty.draw({ banner: "\x1b[31mERROR: 10 broken" }) };
const banner = (app) => app.part("banner");

/** A red error is on screen, and another checkpoint has passed. */
const outcomeOf = (assertion) =>
  play(
    async (app) => {
      await app.type("a!");
      await expect(app.prompt).toHaveLines(["a"]);
      await assertion(app);
    },
    { keys },
  );

test.concurrent.each([
  [(app) => expect(banner(app)).toHaveText(undefined), "toHaveText() cannot take undefined"],
  [(app) => expect(banner(app)).toHaveText([]), "must be text or a pattern"],
  [(app) => expect(banner(app)).toHaveText(0), "must be text or a pattern"],
  [(app) => expect(banner(app)).toContainText(/fine|/), "matches any text"],
  [(app) => expect(banner(app)).not.toContainText("\x1b[31mERROR"), "control character"],
  [(app) => expect(banner(app)).toBeVisible({ visible: false }), 'unknown key "visible"'],
  [(app) => expect(banner(app)).toBeVisible({ hold: 2000 }), 'Did you mean "holdMs"?'],
  [(app) => expect(banner(app)).toBeVisible({}, "more"), "would ignore"],
  [(app) => expect(banner(app)).not.toHaveStyle({ fg: "red" }), 'a colour is "#rrggbb"'],
  [(app) => expect(banner(app)).not.toHaveStyle({ fg: "#f00" }), 'a colour is "#rrggbb"'],
  [(app) => expect(banner(app)).not.toHaveStyle({ fg: undefined }), "asks for nothing"],
  [(app) => expect(banner(app)).not.toHaveCursor({ shape: "beam" }), "cursor.shape"],
  [(app) => expect(banner(app)).toBeHidden(), "Write .not.toBeVisible()"],
  [(app) => expect(banner(app)).toContainTxt("E"), 'Did you mean "toContainText"?'],
  [(app) => expect(banner(app)), "No matcher of expect(app.part"],
  [(app) => expect(banner(app)).not.toBeVisible, "No matcher of"],
  [(app) => expect.poll(() => app.home), "No matcher of expect(the polled value)"],
  [(app) => expect.poll(() => app.home).toBeTruthy({ holdMs: 9 }), "Options go to expect.poll"],
  [(app) => expect.poll(() => app.prompt).toBeTruthy(), "Poll its lines()"],
  [(app) => expect.poll(() => app.prompt.lines).not.toEqual(["a"]), "Call it"],
  [
    (app) =>
      expect(banner(app))
        .toHaveText(0)
        .catch(() => {}),
    "must be text or a pattern",
  ],
  [(app) => expect(app.screen.line(99)).toNeverShow("ERROR"), "outside the screen"],
  [(app) => expect.poll(() => app.screen.lines()).not.toContain(/ERROR/), "does not apply a pattern"],
  [(app) => expect.poll(() => app.terminal.title).toContain(""), "true of any text"],
  [
    (app) =>
      expect
        .poll(() => {
          app.screen.lines();
        })
        .not.toBe("x"),
    "has no return",
  ],
  [(app) => app.keys("a", "b"), 'would ignore "b"'],
])("a check that cannot fail is an error (%#)", async (assertion, message) => {
  const { status, error } = await outcomeOf(assertion);
  check([status, error.message]).toEqual(["error", check.stringContaining(message)]);
});

test.concurrent.each([
  ["failed", (app) => expect(banner(app)).not.toContainText("error", { ignoreCase: true, timeout: 0 })],
  ["failed", (app) => expect(banner(app)).toHaveText("error: 10 broken", { timeout: 0 })],
  ["passed", (app) => expect(banner(app)).toHaveText("error: 10 broken", { ignoreCase: true })],
  ["passed", (app) => expect(banner(app)).toHaveText(/10/)],
  ["passed", (app) => expect(banner(app)).toHaveText(/^(?!.*fine)/)],
  ["failed", (app) => expect.poll(() => app.terminal.titel, { timeout: 0 }).not.toBe("x")],
])("options are honoured, and a misspelled value is none: %s (%#)", async (status, assertion) => {
  const record = await outcomeOf(assertion);
  check(record.status).toBe(status);
  if (status === "failed") check(record.error.message).not.toContain("1000 ms");
});

test.each([
  [() => expect(Promise.resolve(false)).toBeTruthy(), "got a promise"],
  [() => expect(1).toBe, "No matcher of expect(…)"],
])("so is one of a plain value (%#)", async (assertion, message) => {
  check((await outcomeOf(assertion)).error.message).toContain(message);
});

const WRONG = {
  undefined: fc.constant(undefined),
  null: fc.constant(null),
  text: fc.string({ minLength: 1 }).map((text) => `?${text}`),
  number: fc.integer({ min: 2, max: 9 }),
  oddNumber: fc.constantFrom(Number.NaN, Number.POSITIVE_INFINITY, 1.5),
  boolean: fc.boolean(),
  pattern: fc.constant(/x/),
  function: fc.constant(() => {}),
  list: fc.array(fc.oneof(fc.nat(), fc.constant(null)), { minLength: 1 }),
  unknownKey: fc.dictionary(fc.stringMatching(/^x[a-z]{1,6}$/), fc.jsonValue(), { minKeys: 1 }),
};
const not = (...fine) =>
  fc.oneof(...Object.entries(WRONG).flatMap(([kind, wrong]) => (fine.includes(kind) ? [] : [wrong])));
const [TEXT, NEEDLE, WHOLE, REQUIRED] = [not("text"), not("text", "pattern"), not("number"), not()];
const [OPTIONAL_TEXT, OPTIONAL] = [not("text", "undefined"), not("undefined")];
const WAIT = fc.oneof(OPTIONAL, fc.record({ timeout: not("number", "oddNumber", "undefined") }));

const matching = (matcher, ...parameters) => [
  [(app, given) => expect(app.prompt)[matcher](...given), ...parameters],
  [(app, given) => expect(app.prompt).not[matcher](...given), ...parameters],
];
const calling = (target, method, ...parameters) => [(app, given) => target(app)[method](...given), ...parameters];
const [app, prompt, reply] = [(own) => own, (own) => own.prompt, (own) => own.model.reply()];

/** Each call, and for each of its parameters a right value and the wrong ones. It is written apart from the schemas. */
const CALLS = [
  ...matching("toHaveLines", [[""], REQUIRED], [{}, WAIT]),
  ...["toHaveText", "toContainText", "toNeverShow"].flatMap((name) => matching(name, ["a", NEEDLE], [{}, WAIT])),
  ...matching("toBeVisible", [{}, WAIT]),
  ...matching("toHaveCount", [1, WHOLE], [{}, WAIT]),
  ...matching("toHaveStyle", [
    { bold: false },
    fc.oneof(REQUIRED, fc.record({ fg: WHOLE }), fc.record({ bold: not("boolean") })),
  ]),
  ...matching("toHaveCursor", [{ col: 0 }, fc.oneof(REQUIRED, fc.record({ col: WHOLE }))], [{}, WAIT]),
  ...matching("toMatchSnapshot", [{}, fc.oneof(WAIT, fc.record({ mask: OPTIONAL }))]),
  calling((own) => expect(own.terminal), "toNotFlicker", [{}, fc.oneof(WAIT, fc.record({ since: OPTIONAL }))]),
  [(own, given) => expect(own.prompt, ...given).toBeVisible(), ["name", OPTIONAL_TEXT]],
  [(_, given) => expect.poll(...given).toBe(1), [() => 1, not("function")], ["name", OPTIONAL_TEXT], [{}, WAIT]],
  ...["type", "keys", "paste", "write", "command", "part"].map((name) => calling(app, name, ["prompt", TEXT])),
  ...["focus", "blur", "restart"].map((name) => calling(app, name)),
  calling(app, "submit", ["a", OPTIONAL_TEXT], [{}, WAIT]),
  calling(app, "resize", [20, WHOLE], [5, WHOLE]),
  calling(app, "signal", ["SIGUSR1", REQUIRED]),
  calling(app, "waitForExit", [{}, WAIT]),
  calling((own) => own.clipboard, "seed", ["a", TEXT]),
  calling(prompt, "getByText", ["a", NEEDLE]),
  calling(prompt, "region", [{}, fc.oneof(REQUIRED, fc.record({ col: not("number", "undefined") }))]),
  ...["line", "nth"].map((name) => calling(prompt, name, [0, WHOLE])),
  ...["first", "last", "lines"].map((name) => calling(prompt, name)),
  calling(prompt, "click", [{}, fc.oneof(OPTIONAL, fc.record({ button: OPTIONAL }))]),
  calling(prompt, "dragTo", [undefined, REQUIRED]),
  calling(prompt, "scroll", ["up", REQUIRED], [1, not("number", "undefined")], [{}, OPTIONAL]),
  ...["text", "reasoning", "shell", "question"].map((name) => calling(reply, name, ["a", TEXT])),
  calling(reply, "error", [500, REQUIRED], ["a", OPTIONAL_TEXT]),
  ...["hold", "disconnect", "release"].map((name) => calling(reply, name)),
];

/** Right arguments but for one, which may be one too many. */
const wrongCall = fc.constantFrom(...CALLS).chain(([call, ...parameters]) =>
  fc.nat(parameters.length).chain((place) =>
    (parameters[place]?.[1] ?? not("undefined", "list")).map((wrong) => {
      const given = parameters.map(([right]) => right);
      given[place] = wrong;
      return { call, given };
    }),
  ),
);

test("a call with a wrong argument is always refused, and sends nothing", async () => {
  const launched = await launchPlayed({
    options: { model: true, api: false },
    host: { model: { shell: () => ({}), question: () => ({}) } },
  });
  const property = fc.asyncProperty(wrongCall, async ({ call, given }) => {
    const refusal = await Promise.try(call, launched, given).then(
      () => "none",
      (error) => `${error.name}: ${error.message}`,
    );
    check(refusal).toMatch(/^Fault: .*(cannot take|would ignore|has no \.not|is not a signal|HTTP status)/);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 2000 });
  check(launched.prompt.lines()).toEqual([""]);
  // The replies that it queued are never asked for.
  await launched.close().catch(() => {});
}, 30_000);
