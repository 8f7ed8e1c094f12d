import { join } from "node:path";

/** Makes `import` and `require` of "tuiproof" give this running copy, whether or not the project has one installed. */
export function provideSelf(): void {
  Bun.plugin({
    name: "tuiproof",
    setup(build) {
      build.module("tuiproof", () => ({
        exports: { ...import.meta.require(join(import.meta.dir, "../index.ts")) },
        loader: "object",
      }));
    },
  });
}
