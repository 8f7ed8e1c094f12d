import { join } from "node:path";

/** Makes `import "tuiproof"` give this running copy, whether or not the project has one installed. */
export function provideSelf(): void {
  Bun.plugin({
    name: "tuiproof",
    setup(build) {
      build.module("tuiproof", async () => ({
        exports: await import(join(import.meta.dir, "../index.ts")),
        loader: "object",
      }));
    },
  });
}
