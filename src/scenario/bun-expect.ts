/** An `import` of `bun:test` would fix its exports before `bun-test.ts` has replaced them. */
export const bunTest: typeof import("bun:test") = import.meta.require("bun:test");

export const bunExpect = bunTest.expect;
