// The plugin's world on each real host: models, usage, compaction, subagents and routes.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { cleanUpAfterAll, FIXTURES, Project, ROOT } from "../support/project.ts";

cleanUpAfterAll();

const SPECS = ["opencode@1.18.34", "opencode@2.0.15", "pi@1.10.0", "pi@0.73.1"];
const viewport = { cols: 140, rows: 40 };
const timeouts = { stepMs: 15_000 };

const runOn = (spec, plugin, scenarios, args = ["run", "--strict"]) =>
  new Project({ real: true, config: { plugin, hosts: { host: spec }, viewport, timeouts }, scenarios }).run(args);

function models({ scenario, expect }) {
  const cost = { input: 3, output: 15, cacheRead: 1, cacheWrite: 10 };
  const each = [
    [{}, "chat-completions"],
    [{ provider: "anthropic", id: "claude-x" }, "messages"],
    [{ provider: "openai", id: "gpt-x" }, "responses"],
  ];
  const options = (given) => ({
    model: [
      { ...given, context: 200_000, cost },
      { provider: "other", id: "second" },
    ],
  });
  scenario.each(each)("%j speaks %s", options, async (app, given, wire) => {
    app.model.reply().reasoning("hmm").text("First ").text("this.").shell("echo out$((1+1))");
    app.model.reply().text("Then that.").usage({ input: 20_000, output: 3000, reasoning: 1000, cacheRead: 16_000 });
    await app.submit("hello");
    await expect(app.transcript).toContainText(/First this\..*Then that\./s);
    if (app.host.kind === "pi") await expect(app.footer).toContainText(/↑20k ↓4\.0k R16k.* \$0\.136 20\.0%\/200k/);
    else {
      await expect(app.sidebar).toContainText(/40,000 tokens\s+20% used\s+\$0\.14 spent/);
      expect(await app.session.toolCalls()).toMatchObject([
        { state: "completed", output: expect.stringContaining("out2") },
      ]);
    }
    const [first, second] = app.model.requests;
    expect(first).toMatchObject({
      wire,
      lastUserText: "hello",
      toolResults: [],
      headers: { "content-type": "application/json" },
    });
    expect(first.model).toMatch(given.id ?? /^(model|scripted)$/);
    expect(first.system).toContain(app.workspace);
    expect(first.toolNames).toContain("read");
    expect(second).toMatchObject({ lastUserText: "hello", toolResults: [expect.stringContaining("out2")] });
  });

  scenario("another model can be chosen", options({}), async (app) => {
    if (app.host.kind === "pi") await app.keys("<C-p>");
    else {
      await app.keys("<C-x>m");
      await expect(app.dialog).toContainText("second");
      await app.type("second");
      await expect(app.dialog).not.toContainText("scripted");
      // v2 then asks for a variant.
      await app.keys(app.host.version.startsWith("2") ? "<CR><CR>" : "<CR>");
    }
    app.model.reply({ when: ({ model }) => model === "second" }).text("From the other.");
    await app.submit("hello");
    await expect(app.transcript).toContainText("From the other.");
  });

  scenario("usage past the limit brings a compaction", { model: { context: 100_000 } }, async (app) => {
    app.model.reply().text("A long story. ".repeat(8000)).shell("echo once").usage({ input: 99_000, output: 2000 });
    app.model.reply({ side: "compaction" }).text("## Objective\nThe gist of it.");
    const going = app.model.reply().text("Going on.");
    // pi 0.73 compacts only between turns.
    const waits = app.host.version.startsWith("0.");
    if (waits) going.usage({ input: 99_000, output: 2000 });
    await app.submit("hello");
    if (waits) {
      await expect(app.screen).toContainText("Compacted from");
      app.model.reply().text("Going further.");
      await app.submit("more");
    }
    await expect(app.transcript).toContainText(waits ? "Going further." : "Going on.");
    expect(JSON.stringify(app.model.requests.at(-1).messages)).toContain("The gist of it.");
  });
}

test.each(SPECS)("%s shows usage on each wire, and compacts", async (spec) => {
  (await runOn(spec, false, models)).exits(0);
});

function subagents({ scenario, expect }) {
  scenario("each gets its own answer", { model: true }, async (app) => {
    const names = ["ant", "bee", "cat", "dog"];
    const parent = app.model.reply();
    for (const name of names) parent.subagent(`Ask the ${name}`, { description: name });
    app.model.reply().tool("read", { filePath: "nowhere", path: "nowhere" });
    app.model.reply().text("All back.");
    const replies = names.map((name) => app.model.reply({ when: name }).hold().text(`The ${name} says yes.`));
    await app.submit("hello");
    await Promise.all(replies.map(({ held }) => held));
    expect((await app.session.children()).map(({ status }) => status)).toEqual(names.map(() => "busy"));
    for (const reply of replies.toReversed()) reply.release();
    await expect(app.transcript).toContainText("All back.");
    const children = (await app.session.children()).map(({ title, messages }) => [
      title.slice(0, 3),
      messages.at(-1).text,
    ]);
    expect(children.sort()).toEqual(names.map((name) => [name, `The ${name} says yes.`]));
    expect(await app.session.toolCalls()).toMatchObject([
      ...names.map((name) => ({ output: expect.stringContaining(`The ${name} says`) })),
      { state: "error", error: expect.stringMatching(/not found|unable to read/i) },
    ]);
  });

  scenario("more sessions than a page has", { model: true }, async (app) => {
    const parent = app.model.reply();
    for (let index = 0; index < 55; index++) {
      parent.subagent(`Task ${index}`);
      app.model.reply({ when: "Task" }).text("Done.");
    }
    app.model.reply().text("All back.");
    await app.submit("hello");
    await expect(app.transcript).toContainText("All back.", { timeoutMs: 120_000 });
    expect(await app.session.children()).toHaveLength(55);
    expect((await app.session.messages())[0].text).toBe("hello");
  });
}

test.each(SPECS.slice(0, 2))("%s runs subagents in parallel", async (spec) => {
  (await runOn(spec, false, subagents)).exits(0);
});

test.each(SPECS)("on %s routes answer each half from its first instant", async (spec) => {
  const scenarios = ({ scenario, expect, fs, onNode20 }) => {
    const echo = async (request) => new Response(`${new URL(request.url).pathname} ${await request.text()}`.trim());
    const routes = {
      "https://service.example.test": echo,
      "http://service.example.test:8080": echo,
      "https://service.example.test/dropped": () => Response.error(),
    };
    scenario("calls", { routes, env: onNode20 ? { LEAVE_OUT: "https" } : {} }, async (app) => {
      await expect(app.prompt).toHaveLines([""]);
      for (const half of app.host.kind === "pi" ? ["pi"] : ["tui", "server"]) {
        expect(JSON.parse(fs.readFileSync(`${app.home}/${half}.json`, "utf8"))).toEqual({
          fetch: `/${half}/fetch asked`,
          plain: `/${half}/plain`,
          https: onNode20 ? undefined : `/${half}/https`,
          curl: `/${half}/curl`,
          dropped: "failed",
          stray: "failed",
        });
      }
    });
  };
  const config = { plugin: { path: join(FIXTURES, "caller") }, hosts: { host: spec } };
  const result = (
    await new Project({ real: true, config, scenarios, values: { onNode20: spec === "pi@0.73.1" } }).run()
  ).exits(0);
  const refused = result.record("host").warnings.filter((warning) => warning.startsWith("Refused"));
  expect(refused.map((warning) => warning.split(/,? /)[2]).sort()).toEqual(
    (spec.startsWith("pi") ? ["pi"] : ["server", "tui"]).map((half) => `https://stray.example.test/${half}/stray`),
  );
});

function provider({ scenario, expect }) {
  const login = JSON.stringify({ acme: { type: "oauth", refresh: "the-refresh", access: "expired", expires: 1 } });
  const options = {
    model: { provider: "acme", id: "acme-1", fromPlugin: true },
    home: { ".local/share/opencode/auth.json": login, ".pi/agent/auth.json": login },
    env: { ACME_REFRESH_TOKEN: "the-refresh" },
    routes: {
      "POST https://login.acme.test/token": () => Response.json({ access_token: "fresh", expires_in: 3600 }),
      "https://api.acme.test/v1/*": (request, { model }) =>
        request.headers.get("authorization") === "Bearer fresh" ? model(request) : new Response("", { status: 401 }),
    },
    withoutPlugin: { failsAt: "offered" },
  };
  scenario("takes a turn", options, async (app) => {
    await expect(app.screen, "offered").toContainText(/Acme One|acme-1/, { timeoutMs: 2000 });
    const turn = app.model.reply().text("From Acme.").hold().text(" The end.");
    await app.submit("hello");
    await expect(app.transcript, "streams").toContainText("From Acme.");
    turn.release();
    await expect(app.transcript, "ends").toContainText("The end.");
    expect(app.http.requests[0].body).toBe("grant_type=refresh_token&refresh_token=the-refresh");
    expect(app.model.requests).toMatchObject([{ model: "acme-1", headers: { authorization: "Bearer fresh" } }]);
  });
}

test.each(SPECS)("on %s a plugin's own provider refreshes its token, and takes a turn", async (spec) => {
  for (const args of [["run", "--strict"], ["control"]])
    (await runOn(spec, { path: join(FIXTURES, "provider") }, provider, args)).exits(0);
});

test("the published opencode-subagent-statusline shows scripted token counts", async () => {
  const scenarios = ({ scenario, expect }) =>
    scenario("counts", { model: true, withoutPlugin: { failsAt: "running" } }, async (app) => {
      app.model.reply().subagent("Count the ants", { description: "ants" });
      const child = app.model.reply({ when: "ants" }).hold().text("Seven.").usage({ input: 12_000, output: 345 });
      app.model.reply().text("All back.");
      await app.submit("hello");
      await child.held;
      await expect(app.sidebar, "running").toContainText("ants");
      child.release();
      await expect(app.transcript).toContainText("All back.");
      await expect(app.sidebar, "counted").toContainText("12.3k ctx");
    });
  // Its peer ranges conflict.
  const env = { npm_config_legacy_peer_deps: "true" };
  const plugin = { tarball: "opencode-subagent-statusline-0.9.2.tgz" };
  const project = new Project({
    real: true,
    config: { plugin, hosts: { v1: SPECS[0] }, viewport, timeouts, env },
    scenarios,
  });
  await Bun.$`npm pack opencode-subagent-statusline@0.9.2`.cwd(project.root).quiet();
  (await project.run()).exits(0);
  (await project.run(["control"])).exits(0);
});

test.each([SPECS[1], "claude-code@2.1.358"])(
  "on %s a call of a tool that is not on offer is a warning",
  async (spec) => {
    const scenarios = ({ scenario, expect }) =>
      scenario("one", { model: true }, async (app) => {
        app.model.reply().tool("guard_reprot", {});
        app.model.reply().text("Done.");
        await app.submit("hello");
        await expect(app.transcript).toContainText("Done.");
      });
    const path = join(ROOT, spec.startsWith("claude") ? "examples/claude-plugin" : "examples/guard");
    (await runOn(spec, { path }, scenarios, ["run"])).exits(0, '"guard_reprot", which is not on offer');
  },
);

test("peek shows what the model was asked", async () => {
  const config = { plugin: { path: join(ROOT, "examples/guard") }, hosts: { host: SPECS[1] } };
  const steps = ["--model", "--submit", "hello", "--wait", "Scripted"];
  const result = await new Project({ real: true, config }).run(["peek", "host", ...steps]);
  result.exits(0, 'lastUserText: "hello"', /toolNames: .*guard_report/);
});
