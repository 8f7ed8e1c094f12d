import { expect, scenario } from "tuiproof";

const QUOTA = "https://quota.example.test/v1/me";
const quotaOf = (app) => app.screen.getByText(/Quota: \S+( \S+)*/);

scenario(
  "shows the quota, and says when to ask again after a 429",
  { withoutPlugin: { failsAt: "fetched" } },
  async (app) => {
    await expect(quotaOf(app), "fetched").toHaveText("Quota: 42 left");
    expect(app.http.requests).toMatchObject([{ url: QUOTA, headers: { authorization: "Bearer made-up" } }]);

    app.http.route(QUOTA, () => new Response("Slow down.", { status: 429, headers: { "retry-after": "30" } }));
    await app.keys("<C-y>");
    await expect(quotaOf(app), "limited").toHaveText("Quota: ask again in 30 s");
    expect(app.http.refused).toEqual([]);
  },
);

const slow = Promise.withResolvers<Response>();

scenario(
  "takes keys while the service stalls",
  { routes: { [QUOTA]: () => slow.promise }, withoutPlugin: { failsAt: "waiting" } },
  async (app) => {
    await app.type("still here");
    await expect(app.prompt, "typed").toHaveLines(["still here"]);
    await expect(quotaOf(app), "waiting").toHaveText("Quota: asking");
    slow.resolve(Response.json({ left: 7 }));
    await expect(quotaOf(app), "answered").toHaveText("Quota: 7 left");
  },
);

const model = { context: 200_000, cost: { input: 3, output: 15, cacheRead: 0.3 } };

scenario(
  "counts tokens, cost and two parallel subagents",
  { model, withoutPlugin: { failsAt: "both run" } },
  async (app) => {
    const meter = (name: string) => app.sidebar.getByText(new RegExp(`${name}: .*\\S`));
    app.model.reply().subagent("Read the docs").subagent("Read the tests").usage({ input: 12_000, output: 300 });
    const docs = app.model
      .reply({ when: /the docs/ })
      .hold()
      .text("The docs are thin.");
    const tests = app.model
      .reply({ when: /the tests/ })
      .hold()
      .text("The tests pass.");
    app.model.reply().text("Both are back.").usage({ input: 500, cacheRead: 12_000, output: 40, reasoning: 60 });

    await app.submit("Look around.");
    await Promise.all([docs.held, tests.held]);
    await expect(meter("Subagents"), "both run").toHaveText("Subagents: 0 of 2 done");
    tests.release();
    await expect(meter("Subagents"), "one is back").toHaveText("Subagents: 1 of 2 done");
    docs.release();
    await expect(meter("Tokens"), "tokens").toHaveText("Tokens: 24,900");
    await expect(meter("Cost"), "cost").toHaveText("Cost: $0.0471");

    const answers = (await app.session.children()).map(({ messages }) => messages.at(-1)?.text);
    expect(answers.sort()).toEqual(["The docs are thin.", "The tests pass."]);
  },
);
