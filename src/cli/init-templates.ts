export const MANAGERS = {
  npm: { exec: "npx", setUp: [], install: "npm ci" },
  pnpm: { exec: "pnpm exec", setUp: ["run: npm install --global pnpm@10"], install: "pnpm install --frozen-lockfile" },
  bun: { exec: "bunx", setUp: ["uses: oven-sh/setup-bun@v2"], install: "bun install --frozen-lockfile" },
};
export type Manager = keyof typeof MANAGERS;

export function configTemplate(
  hosts: Record<string, string>,
  manager: Manager,
  buildScript: string | undefined,
): string {
  const plugin = {
    path: ".",
    build: buildScript && `${manager} run ${buildScript}`,
    pack: manager === "npm" ? undefined : manager,
  };
  const inline = (table: Record<string, string | undefined>) =>
    `{ ${Object.entries(table)
      .flatMap(([key, value]) => (value ? `${key}: ${JSON.stringify(value)}` : []))
      .join(", ")} }`;
  return `import { defineConfig } from "tuiproof";

export default defineConfig({
  plugin: ${inline(plugin)},
  hosts: ${inline(hosts)},
  scenarios: "test/e2e/**/*.e2e.ts",
});
`;
}

export const SCENARIO_TEMPLATE = `import { expect, scenario } from "tuiproof";

// The body starts only once the host has installed your packed plugin and shown it active.
// This one would pass without the plugin too, and says so. Replace it with what only your plugin does.
scenario("loads", { withoutPlugin: "passes" }, async (app) => {
  await app.type("hello");
  await expect(app.prompt, "typed").toHaveLines(["hello"]);
});
`;

export function workflowTemplate(hosts: string[], manager: Manager, folder: string): string {
  const { exec, setUp, install } = MANAGERS[manager];
  const expression = (text: string) => `\${{ ${text} }}`;
  const host = expression("matrix.host");
  return `name: tuiproof

on: [pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  e2e:
    name: E2E tests (${host})
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        host: [${hosts.join(", ")}]
    defaults:
      run:
        working-directory: ${JSON.stringify(folder)}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
${[...setUp, `run: ${install}`].map((step) => `      - ${step}`).join("\n")}
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tuiproof/hosts
          key: tuiproof-${expression("runner.os")}-${host}-${expression("hashFiles('**/tuiproof.config.*', '**/tuiproof.lock.json')")}
      - run: ${exec} tuiproof run ${host} --out "$RUNNER_TEMP/run"
      - if: failure()
        run: ${exec} tuiproof export "$RUNNER_TEMP/run" --out "$RUNNER_TEMP/evidence"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: evidence-${host}
          path: ${expression("runner.temp")}/evidence
          retention-days: 7
`;
}
