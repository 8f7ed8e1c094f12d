// tuiproof as a stranger gets it.
import { beforeAll, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUN, CLI, cleanUpAfterAll, commit, Project, ROOT, temporary, write } from "../support/project.ts";

cleanUpAfterAll();

const sources = {};
beforeAll(async () => {
  const folder = temporary();
  await Bun.$`npm pack --silent --pack-destination ${folder}`.cwd(ROOT).quiet();
  sources.tarball = join(folder, readdirSync(folder)[0]);
  await Bun.$`mkdir ${folder}/repo; git ls-files -co --exclude-standard -z | xargs -0 cp --parents -t ${folder}/repo`.cwd(
    ROOT,
  );
  commit(join(folder, "repo"), "today");
  sources.git = `git+file://${folder}/repo`;
  // Bun takes no git+file URL, so it gets the same repository from loopback.
  await Bun.$`git update-server-info`.cwd(join(folder, "repo"));
  const file = (request) => Bun.file(join(folder, "repo/.git", new URL(request.url).pathname.replace("/repo.git", "")));
  const fetch = async (request) =>
    (await file(request).exists()) ? new Response(file(request)) : new Response("", { status: 404 });
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  server.unref();
  sources["git over HTTP"] = `git+${server.url}repo.git`;
});

const INSTALL = {
  npm: ["npm", "install", "-D"],
  bun: [...BUN, "add", "-d"],
  pnpm: [join(ROOT, "node_modules/.bin/pnpm"), "add", "-D"],
};
const PLUGIN = {
  "package.json":
    '\ufeff{\r\n\t"name": "mine",\r\n\t"version": "1.0.0",\r\n\t"type": "module",\r\n\t"files": ["tui.js"],\r\n\t"exports": { "./tui": "./tui.js" }\r\n}\r\n',
  "tui.js": 'export default { id: "mine", async tui() {}, setup() {} };',
};

test.concurrent.each([
  ["npm", "tarball", [], []],
  ["npm", "git", ["--ignore-scripts"], []],
  ["bun", "tarball", ["--ignore-scripts"], ["v2"]],
  ["bun", "git over HTTP", [], ["v2"]],
  ["pnpm", "tarball", ["--ignore-scripts"], ["v2"]],
  ["pnpm", "git", [], ["v2"]],
])("%s installs the %s %j, and init's suite passes", async (manager, source, flags, hosts) => {
  const project = new Project({ real: true });
  const cwd = write(join(project.base, "mön projet"), PLUGIN);
  const env = { PATH: `${dirname(CLI[0])}:/usr/bin:/bin${manager === "pnpm" ? `:${ROOT}/node_modules/.bin` : ""}` };
  const sh = (...command) => project.start(command, { cwd, env, graceMs: 3000 }).done;
  expect((await sh(...INSTALL[manager], ...flags, sources[source])).exits(0).output).not.toContain("EBADENGINE");
  const tuiproof = (...args) => sh("node_modules/.bin/tuiproof", ...args);
  (await tuiproof("init")).exits(0);
  (await tuiproof("run", ...hosts, "--out", "OUT")).exits(0, `${hosts.length || 2} passed, 0 failed`);
  expect(existsSync(join(cwd, "node_modules/.bin/bun"))).toBe(false);
  // From git, Bun copies the whole repository, whatever "files" says.
  if (source === "git over HTTP") return;
  expect(["test", "examples"].filter((name) => existsSync(join(cwd, "node_modules/tuiproof", name)))).toEqual([]);
  if (manager !== "npm" || source !== "tarball") return;

  const tsc = (file) =>
    sh(
      join(ROOT, "node_modules/.bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--listFiles",
      "tuiproof.config.ts",
      file,
    );
  expect((await tsc("test/e2e/first.e2e.ts")).exits(0).output).not.toContain("tuiproof/src");
  write(cwd, { "wrong.ts": 'import { scenario } from "tuiproof"; scenario("a", (app) => app.keys(1));' });
  (await tsc("wrong.ts")).exits(2, "not assignable to parameter of type 'string'");
});
