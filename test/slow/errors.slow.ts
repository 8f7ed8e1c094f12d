// Each way in which a plugin can throw, and what only looks like one, on each real host.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { cleanUpAfterAll, FIXTURES, Project } from "../support/project.ts";

cleanUpAfterAll();

const scenarios = ({ scenario, expect, faults }) => {
  const provoke = {
    command: (app) => (app.host.kind === "pi" ? app.submit("/boom") : app.keys("<C-y>")),
    "async-command": (app) => app.keys(app.host.kind === "pi" ? "<C-q>" : "<C-y>"),
    click: (app) => app.screen.getByText("[label]").click(),
  };
  const body = async (app, fault) => {
    await (provoke[fault] ?? ((app) => app.keys("z")))(app);
    await expect(app.screen).toContainText(/\S/, { holdMs: 400 });
  };
  scenario.each(faults)("%s", (fault) => ({ env: { FAULT: fault } }), body);
  scenario("expected", { env: { FAULT: "command" }, expectErrors: [/boom in command/] }, (app) => body(app, "command"));
  scenario("quits", async (app) => {
    await expect(app.prompt).toHaveLines([""]);
    await app.keys("<C-d>");
    await app.waitForExit();
  });
};

const WITH_A_STACK = ["handler", "timer", "rejection", "command", "async-command", "dispose"];
const WITHOUT = ["rejection-of-text", "rejection-of-the-runtime"];

test.each([
  ...["1.18.34", "1.19.6", "2.0.15", "2.2.5"].map((pin) => [`opencode@${pin}`, ["slot", "click"], ["slot-of-text"]]),
  ...["0.73.1", "1.10.0", "1.11.0"].map((pin) => [`pi@${pin}`, ["start"], []]),
])("on %s a throw is the plugin's error, and nothing else is", async (spec, moreWith, moreWithout) => {
  const [withStack, without] = [
    [...WITH_A_STACK, ...moreWith],
    [...WITHOUT, ...moreWithout],
  ];
  const faults = [...withStack, ...without, "none", "deliberate", "stray"];
  const config = { plugin: { path: join(FIXTURES, "faulty") }, hosts: { host: spec } };
  const result = (await new Project({ real: true, config, scenarios, values: { faults } }).run()).exits(1);
  const outcomes = result.receipt("host").scenarios.map(({ name, status, error, warnings }) => {
    const place = error?.source?.file.endsWith("faulty/faults.js") ? ` at line ${error.source.line}` : "";
    const spoiled = warnings.some((warning) => warning.includes("bypassed")) ? ", spoiled" : "";
    return [name, error ? `${error.kind}${name.match(/of-/) ? "" : place}` : status + spoiled];
  });
  expect(Object.fromEntries(outcomes), result.output.replace(/^ +│.*\n/gm, "")).toEqual({
    ...Object.fromEntries(withStack.map((name) => [name, "plugin-error at line 8"])),
    ...Object.fromEntries(without.map((name) => [name, "plugin-error"])),
    none: "passed",
    // pi leaves the console on the terminal.
    deliberate: spec.startsWith("pi") ? "passed, spoiled" : "passed",
    stray: "passed, spoiled",
    expected: "passed",
    quits: "passed",
  });
});
