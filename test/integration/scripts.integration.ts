// Scripts that call launch().
import { expect, test } from "bun:test";
import { join } from "node:path";
import { moduleOf } from "../support/code.ts";
import { BUN, cleanUpAfterAll, Project, ROOT } from "../support/project.ts";

cleanUpAfterAll();

const TUIPROOF = join(ROOT, "src/index.ts");
const config = 'export default { plugin: { tarball: "shout.tgz" }, hosts: { v1: "opencode@1.99.0" } };';

/** A script with `await using` is text, since Bun turns that into calls that a function's copy cannot make. */
function runScript(main, { values, ...options } = {}) {
  const script =
    typeof main === "function"
      ? moduleOf(main, values, TUIPROOF)
      : `import { expect, launch } from ${JSON.stringify(TUIPROOF)};\n${main}`;
  const project = new Project({ files: { "script.ts": script, "tuiproof.config.ts": config } });
  return project.start([...BUN, "script.ts"], { ...options, env: { TMPDIR: project.base } }).done;
}

test.concurrent("launch() gives a script the same app, and cleans up", async () => {
  const script = `
    {
      await using app = await launch({ host: "v1" });
      await app.type("abc");
      await expect(app.prompt, "typed").toHaveLines(["ABC"]);
    }
    console.log("closed");`;
  (await runScript(script)).exits(0, "closed");
});

test.concurrent("a failed checkpoint under launch() throws with both values", async () => {
  const script = `
    await using app = await launch({ host: "v1", noPlugin: true, timeouts: { stepMs: 2000 } });
    await app.type("abc");
    await expect(app.prompt, "typed").toHaveLines(["ABC"]);`;
  (await runScript(script)).exits(1, 'Expected: ["ABC"]', 'Received: ["abc"]');
});

test.concurrent("SIGKILL of a script that called launch() leaves nothing", async () => {
  const script = async ({ launch, typesAbc }) => {
    await typesAbc(await launch({ host: "v1" }));
    process.kill(process.pid, "SIGKILL");
  };
  const result = await runScript(script, { graceMs: 3000 });
  expect(result.signal, result.output).toBe("SIGKILL");
});

test.concurrent("what cannot be verified gone is an error on every retry, and blocks later launches", async () => {
  // The process table is made to show one process for ever.
  const script = async ({ launch, treeModule }) => {
    const { Tree } = await import(treeModule);
    const app = await launch({ host: "v1", timeouts: { cleanupMs: 2000 } });
    const { scan } = Tree.prototype;
    Tree.prototype.scan = function () {
      return [...scan.call(this), { pid: 2 ** 30, ppid: 1, pgid: 1, state: "zombie", start: "0" }];
    };
    for (const attempt of [app.close, app.close])
      await attempt().catch((error) => console.log("close:", error.message.split("\n")[0]));
    Tree.prototype.scan = scan;
    await launch({ host: "v1" }).catch((error) => console.log("launch:", error.message));
  };
  const values = { treeModule: join(ROOT, "src/process/tree.ts") };
  const result = (await runScript(script, { values })).exits(
    0,
    /launch: .*Nothing more is started after a failed cleanup/,
  );
  expect(
    result.output.match(/close: Cleanup failed. These processes could not be verified gone: 1073741824/g),
  ).toHaveLength(2);
});
