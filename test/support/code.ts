// Lets a test show the files of its project as code. A function's text is copied, so it can see nothing around it.

/** The text of an expression that gives the value again: JSON, with functions and patterns as they are written. */
export function literal(value) {
  if (typeof value === "function" || value instanceof RegExp || value === undefined) return `(${value})`;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}: ${literal(field)}`);
  return `{ ${fields.join(", ")} }`;
}

/** The usual proof that the `shout` plugin works. */
const typesAbc = async (app, expect) => {
  await app.type("abc");
  await expect(app.prompt, "typed").toHaveLines(["ABC"]);
};

/**
 * A module that calls `main` with one object: all that tuiproof exports, `fs`, `bun` (all of bun:test),
 * `typesAbc(app)` and the given values.
 */
export const moduleOf = (main, values = {}, tuiproof = "tuiproof") => `import * as bun from "bun:test";
import * as fs from "node:fs";
import * as tuiproof from ${JSON.stringify(tuiproof)};
const typesAbc = (app) => ${literal(typesAbc)}(app, tuiproof.expect);
await ${literal(main)}({ ...tuiproof, fs, bun, typesAbc, ...${literal({ ...main.values, ...values })} });
`;

/**
 * The `scenarios` of a project that has only the scenario "one". `body` gets the object of `moduleOf`, with `app` in it.
 * Bun gives a function's text transpiled, and a `using` in it then calls code that is not copied: write that as text.
 */
export function one(body, options = {}) {
  const main = ({ only, ...given }) => given.scenario("one", only.options, (app) => only.body({ ...given, app }));
  return Object.assign(main, { values: { only: { body, options } } });
}

/** For a project's `values`. The wait is short, since behind a fence the first reading is already the settled one. */
export const types = async (app, expect, text, line) => {
  await app.type(text);
  await expect(app.prompt, "typed").toHaveLines([line], { timeoutMs: 300 });
};
