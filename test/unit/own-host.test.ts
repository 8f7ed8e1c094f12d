// What an author's host gives at each poll is held to its types, since a slip there could pass for ready.
import { expect, test } from "bun:test";
import { checkedLaunch } from "../../src/hosts/check.ts";

const SOUND = { command: ["pad"], ready: () => ({ state: "ready" }) };
const launchWith = (members) => checkedLaunch({ ...SOUND, ...members }, "Pad", 1);

test("what is right is handed on, and its members keep their this", () => {
  const errors = [{ message: "It threw.", plugin: 0 }];
  const launch = launchWith({
    pluginErrors(seen) {
      return this.command[0] === seen ? errors : [];
    },
  });
  expect([launch.ready(), launch.pluginErrors("pad"), launch.load]).toEqual([{ state: "ready" }, errors, undefined]);
});

test.each([
  ["ready", true, /What the ready of Pad gave/],
  ["ready", { state: "waiting" }, /What the ready of Pad gave.*for.*missing/s],
  ["ready", Promise.resolve({ state: "ready" }), /The ready of Pad gave a promise/],
  ["load", { state: "active" }, /What the load of Pad gave.*installed.*missing/s],
  ["load", { state: "active", installed: [], parts: [] }, /parts.*components/s],
  ["pluginErrors", undefined, /What the pluginErrors of Pad gave/],
  ["pluginErrors", ["It threw."], /What the pluginErrors of Pad gave/],
  ["pluginErrors", [{ message: "It threw.", plugin: 1 }], /What the pluginErrors of Pad gave.*plugin/s],
])("a %s that gives %j is refused", (member, given, message) => {
  expect(() => launchWith({ [member]: () => given })[member]()).toThrow(message);
});

test("a launch with a member of an earlier release is told the new name", () => {
  expect(() => launchWith({ isEndingTurn: () => false })).toThrow(/isEndingTurn.*turns\.isBusy/s);
});
