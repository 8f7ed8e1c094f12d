import type { CheckpointOptions, Expect } from "../../types/expect.js";
import { Fault } from "../base/errors.ts";
import { bunExpect } from "./bun-expect.ts";
import { ownerOf } from "./live.ts";
import { ScreenLocator } from "./locator.ts";
import { locatorMatchers } from "./matchers/locator.ts";
import { pollMatchers } from "./matchers/poll.ts";
import { terminalMatchers } from "./matchers/terminal.ts";
import { sourceOf } from "./source.ts";
import { markWatched } from "./steps.ts";
import { LiveTerminalView } from "./terminal-view.ts";

function expectValue(value: unknown, name?: string) {
  if (value instanceof ScreenLocator) {
    return locatorMatchers({ target: value.description, name, source: sourceOf() }, value);
  }
  if (value instanceof LiveTerminalView)
    return terminalMatchers(value.context, { target: "app.terminal", name, source: sourceOf() });
  markWatched(value);
  return name === undefined ? bunExpect(value) : bunExpect(value, name);
}

function poll(get: () => unknown, name?: string, options: CheckpointOptions = {}) {
  if (typeof get !== "function") throw new Fault("expect.poll takes a function that gives the value.");
  const context = ownerOf(get);
  if (!context) throw new Fault("expect.poll needs a running host: use it in a scenario, or after launch().");
  return pollMatchers(context, { target: "the polled value", name, source: sourceOf() }, get, options);
}

/** Whatever it does not have, such as `expect.any`, is Bun's. */
export const expect = new Proxy(expectValue, {
  get(_, key) {
    const value = key === "poll" ? poll : Reflect.get(bunExpect, key);
    return typeof value === "function" && key !== "not" ? value.bind(bunExpect) : value;
  },
}) as unknown as Expect;
