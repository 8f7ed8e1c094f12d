// What 0.1.0 exports. A later release may add to it, and takes nothing away.
import { expect, test } from "bun:test";
import { join } from "node:path";
import * as tuiproof from "tuiproof";
import { BUN, FIXTURES, ROOT } from "../support/project.ts";

test("the functions are exported", () => {
  const functions = Object.entries(tuiproof).flatMap(([name, value]) => (typeof value === "function" ? name : []));
  expect(functions).toEqual(expect.arrayContaining(["defineConfig", "defineHost", "scenario", "launch", "expect"]));
});

test("defineConfig and defineHost give back what they are given", () => {
  const host = { kind: "mine", executable: "mine", prepare() {} };
  expect(tuiproof.defineHost(host)).toEqual(host);
  expect(tuiproof.defineConfig({ hosts: { host } })).toEqual({ hosts: { host } });
});

test("expect is Bun's for a plain value", async () => {
  const { any, anything, arrayContaining, objectContaining, stringContaining, stringMatching } = tuiproof.expect;
  tuiproof.expect([1, 2, [3, 4]]).toEqual([any(Number), anything(), arrayContaining([3])]);
  tuiproof
    .expect({ a: "one", b: "two" })
    .toEqual(objectContaining({ a: stringContaining("n"), b: stringMatching(/w/) }));
  await tuiproof.expect(Promise.resolve(1)).resolves.toBe(1);
  await tuiproof.expect(Promise.reject(new Error("no"))).rejects.toThrow("no");
  expect(() => tuiproof.expect(1, "my message").toBe(2)).toThrow("my message");
});

test("the schemas and the manifest can be imported", async () => {
  const json = async (path) => (await import(`tuiproof/${path}`)).default;
  expect(JSON.stringify(await json("schemas/receipt.schema.json"))).toContain('"receiptVersion"');
  expect(JSON.stringify(await json("schemas/summary.schema.json"))).toContain('"summaryVersion"');
  expect(await json("package.json")).toMatchObject({ name: "tuiproof", bin: { tuiproof: expect.any(String) } });
});

test("tsc accepts a program that uses every type of 0.1.0", () => {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { exitCode, stdout, stderr } = Bun.spawnSync([...BUN, tsc, "--project", join(FIXTURES, "released/types")]);
  expect({ exitCode, output: `${stdout}${stderr}` }).toEqual({ exitCode: 0, output: "" });
}, 60_000);
