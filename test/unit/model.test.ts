// The wire format, checked with the provider package that the hosts use. The server is this test's own, on loopback.
import { expect, test } from "bun:test";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { until } from "../../src/base/time.ts";
import { ScriptedModel } from "../../src/model/server.ts";

const prompt = [{ role: "user", content: [{ type: "text", text: "hello" }] }];
const tools = [{ type: "function", name: "bash", inputSchema: { type: "object" } }];

async function start() {
  const failures = [];
  const model = await ScriptedModel.start({
    isTurn: (request) => request.tools.length > 0,
    shell: (command) => ({ name: "bash", input: { command } }),
    onRequest() {},
    onFailure: (failure) => failures.push(failure.message),
  });
  const provider = createOpenAICompatible({ name: "scripted", baseURL: model.url }).chatModel("model");
  const stream = async (options) => Array.fromAsync((await provider.doStream({ prompt, tools, ...options })).stream);
  return Object.assign(model, { failures, provider, stream });
}

test("reasoning, text and tool calls arrive in order", async () => {
  using model = await start();
  model.reply().reasoning("hmm").text("one ").text("two").shell("ls").tool("read", { path: "a" });
  const parts = await model.stream();
  expect(parts.flatMap(({ type, delta }) => (/^(text|reasoning)-delta/.test(type) ? [delta] : []))).toEqual([
    "hmm",
    "one ",
    "two",
  ]);
  expect(parts.filter(({ type }) => type === "tool-call")).toMatchObject([
    { toolName: "bash", input: '{"command":"ls"}' },
    { toolName: "read" },
  ]);
  expect(JSON.stringify(parts.at(-1).finishReason)).toContain("tool-calls");
  expect(model.requests).toMatchObject([{ lastUserText: "hello", tools: [{ function: { name: "bash" } }] }]);
});

test("a side request is answered and kept apart, and leaves the queue alone", async () => {
  using model = await start();
  model.reply().text("kept");
  expect((await model.provider.doGenerate({ prompt })).content).toMatchObject([{ text: "Scripted session" }]);
  expect([model.requests.length, model.sideRequests.length]).toEqual([0, 1]);
  expect(model.unused().message).toContain('reply().text("kept")');
});

test("a hold keeps the rest back until its release, and knows when the host hangs up", async () => {
  using model = await start();
  const [first, second] = [model.reply().text("a").hold().text("b"), model.reply().text("c").hold()];
  const whole = model.stream();
  await first.held;
  expect(first.state).toBe("streaming");
  first.release();
  expect((await whole).flatMap(({ delta }) => delta ?? []).join("")).toBe("ab");
  const hangUp = new AbortController();
  const cut = model.stream({ abortSignal: hangUp.signal }).catch(() => {});
  await second.held;
  hangUp.abort();
  await Promise.all([cut, until(() => second.aborted, 4000)]);
  expect([first.aborted, second.aborted]).toEqual([false, true]);
});

test("an error is a status, a disconnect breaks the stream, and no reply is a failure", async () => {
  using model = await start();
  model.reply().error(503, "down");
  const dropped = model.reply().text("half").disconnect();
  expect(await model.stream().catch((error) => error)).toMatchObject({ statusCode: 503, message: "down" });
  // Bun's fetch throws on a drop, unless it comes in the same read as the headers; then the provider reports it.
  expect(await model.stream().catch(() => [{ type: "error" }])).toContainEqual(
    expect.objectContaining({ type: "error" }),
  );
  expect(dropped.aborted).toBe(false);
  await model.stream().catch(() => {});
  expect(model.failures).toEqual([expect.stringMatching(/request 3 with no reply queued.*hello/)]);
  expect(() => model.reply().text("a").error(500)).toThrow("cannot follow streamed content");
});
