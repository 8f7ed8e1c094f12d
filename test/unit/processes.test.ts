import { expect, test } from "bun:test";
import { Stop } from "../../src/base/stop.ts";
import { Tree } from "../../src/process/tree.ts";

const info = (pid, ppid, pgid, start = "then") => ({ pid, ppid, pgid, start, state: "running" });
const BASE = 2 ** 29;
const [root, child, orphan, stranger] = [1, 2, 3, 4].map((n) => BASE + n);
const pids = (tree, table) => tree.scan(table).map(({ pid }) => pid);

test("a member stays one when its parent dies, and so does a new process of its group", () => {
  const tree = new Tree(info(root, 1, root));
  expect(pids(tree, [info(child, root, child), info(root, 1, root), info(stranger, 1, stranger)])).toEqual([
    root,
    child,
  ]);
  expect(pids(tree, [info(child, 1, child), info(orphan, 1, child)])).toEqual([child, orphan]);
});

test("a reused pid or group id is a stranger", () => {
  const tree = new Tree(info(root, 1, root));
  tree.scan([info(root, 1, root), info(child, root, child)]);
  expect(pids(tree, [info(child, 1, child, "later"), info(stranger, child, child, "later")])).toEqual([]);
});

test("the reason for a stop outlasts a collection", async () => {
  const stop = new Stop();
  (() => stop.abort(new Error("why")))();
  await Bun.sleep(1);
  Bun.gc(true);
  expect(stop.signal.reason.message).toBe("why");
});

test("a group that a member does not lead is not ours", () => {
  expect(pids(new Tree(info(root, 1, stranger)), [info(root, 1, stranger), info(stranger, 1, stranger)])).toEqual([
    root,
  ]);
});
