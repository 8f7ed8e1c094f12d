// The scripted model.
import { expect, test } from "bun:test";
import { one } from "../support/code.ts";
import { cleanUpAfterAll, run } from "../support/project.ts";

cleanUpAfterAll();

test.concurrent("a reply that is never asked for, an unexpected request and an unreleased hold", async () => {
  const scenarios = ({ scenario, typesAbc }) => {
    const request = { stream: true, tools: [{}], messages: [{ role: "user", content: "surprise" }] };
    const ask = (app) =>
      fetch(`${app.model.url}/chat/completions`, { method: "POST", body: JSON.stringify(request) })
        .then((response) => response.text())
        .catch(() => {});
    scenario("unused", { model: true }, async (app) => {
      app.model.reply().text("hi");
      await typesAbc(app);
    });
    scenario("unexpected", { model: true }, async (app) => {
      await ask(app);
      await typesAbc(app);
    });
    scenario("held", { model: true }, async (app) => {
      const turn = app.model.reply().text("a").hold();
      ask(app);
      await turn.held;
      await typesAbc(app);
    });
  };
  const result = (await run({ scenarios })).exits(
    1,
    'never asked for reply().text("hi")',
    /request 1 with no reply queued.*surprise/,
  );
  expect(result.receipt().scenarios).toMatchObject([
    { status: "failed" },
    { status: "failed" },
    { status: "passed", provider: "scripted", providersDisabled: false },
  ]);
  expect(JSON.parse(result.read("v1/unexpected/requests.json")).requests[0].messages[0].content).toBe("surprise");
});

test.concurrent("an unknown path is a warning, and a host that cannot be told of models says so", async () => {
  const body = async ({ app, typesAbc }) => {
    await fetch(`${app.model.url}/models`);
    await typesAbc(app);
  };
  const result = (await run({ scenarios: one(body, { model: true }) })).exits(0, "answered GET /v1/models with 404");
  expect(JSON.parse(result.read("v1/one/requests.json")).unknownRequests).toEqual(["GET /v1/models"]);
  const config = { plugin: false, hosts: { cat: { command: ["cat"], ready: "x" } } };
  (await run({ config, scenarios: one(body, { model: { context: 9000 } }) })).exits(2, "cannot be told of models");
});

test.concurrent("stepMs does not run while the host loads its first turn, and begins again at each request", async () => {
  const scenarios = ({ scenario, expect }) => {
    const request = { stream: true, tools: [{}], messages: [{ role: "user", content: "1" }] };
    const ask = (app) =>
      fetch(`${app.model.url}/chat/completions`, { method: "POST", body: JSON.stringify(request) }).catch(() => {});
    const slowTurn = async (app, options) => {
      const count = app.model.requests.length + 1;
      app.model.reply().text("hi");
      await app.submit("1");
      setTimeout(() => ask(app), 4000);
      await expect.poll(() => app.model.requests.length, `turn-${count}`, options).toBe(count);
    };
    scenario("two turns", { model: true }, async (app) => {
      await slowTurn(app);
      await slowTurn(app);
    });
    scenario("a long turn", { model: true }, async (app) => {
      for (const ms of [1000, 2000, 3000, 4000]) {
        app.model.reply().text("hi");
        setTimeout(() => ask(app), ms);
      }
      await expect.poll(() => app.model.requests.length).toBe(4);
    });
    scenario("its own deadline", { model: true }, (app) => slowTurn(app, { timeoutMs: 500 }));
  };
  const { scenarios: records } = (await run({ scenarios })).exits(1).receipt();
  expect(records.map(({ checkpoints }) => checkpoints.map(({ status }) => status))).toEqual([
    ["passed", "failed"],
    ["passed"],
    ["failed"],
  ]);
});
