import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { jsonSchemas } from "../../scripts/schemas.ts";
import { vendored } from "../../scripts/vendor.ts";
import { KINDS } from "../../src/hosts/kinds.ts";
import { ROOT } from "../support/project.ts";

/** Imports point down this list. */
const ORDER = [
  "index.ts",
  "cli",
  "report",
  "commands",
  "runner",
  "scenario",
  "session",
  "prepare",
  "config",
  "hosts",
  "evidence",
  "provision",
  "plugin",
  "sandbox",
  "terminal",
  "routes",
  "model",
  "process",
  "base",
];

const sources = [...new Bun.Glob("**/*.{ts,js}").scanSync(join(ROOT, "src"))].map((path) => ({
  path,
  layer: path.split("/")[0],
  text: readFileSync(join(ROOT, "src", path), "utf8"),
}));
const matching = (pattern, except) =>
  sources.filter(({ layer, text }) => layer !== except && pattern.test(text)).map(({ path }) => path);

test("imports follow the order of the folders", () => {
  const upward = sources.flatMap(({ path, layer, text }) =>
    [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map(([, target]) => relative(".", join(dirname(path), target)).split("/")[0])
      .filter((target) => target !== ".." && ORDER.indexOf(target) < ORDER.indexOf(layer))
      .map((target) => `${path} imports ${target}`),
  );
  expect(sources.filter(({ layer }) => !ORDER.includes(layer))).toEqual([]);
  expect(upward).toEqual([]);
});

test("nothing outside hosts/ names a host, and nothing at all an example", () => {
  expect(matching(new RegExp(`(?<![a-z])(${[...KINDS.keys()].join("|")})(?![a-z])`, "i"), "hosts")).toEqual([]);
  expect(matching(/vimlite/i)).toEqual([]);
});

test("only process/ spawns or signals, and only terminal/ has the driver", () => {
  expect(matching(/Bun\.(spawn|\$)|child_process|process\.kill/, "process")).toEqual([]);
  expect(matching(/@kitlangton/, "terminal")).toEqual([]);
});

test("no AbortController is used bare, since Bun can lose its reason", () => {
  expect(matching(/new AbortController/)).toEqual(["base/stop.ts"]);
});

test("the published schemas are those of the code", () => {
  for (const [file, schema] of Object.entries(jsonSchemas())) {
    expect(JSON.parse(readFileSync(join(ROOT, file), "utf8")), "Run: just schemas").toEqual(schema);
  }
});

test("vendor/ has what the pinned packages give, and their notices", async () => {
  for (const [name, text] of Object.entries(await vendored()))
    expect(readFileSync(join(ROOT, "vendor", name), "utf8") === text, `${name} differs. Run: just vendor`).toBe(true);
});

test("no dependency has an install script", () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  expect(Object.keys(packages).filter((path) => packages[path].hasInstallScript && !packages[path].dev)).toEqual([]);
});

test("the lockfiles hold no address", () => {
  for (const file of ["package-lock.json", ...new Bun.Glob("src/**/*.lock.json").scanSync(ROOT)])
    expect(readFileSync(join(ROOT, file), "utf8")).not.toContain('"resolved"');
});
