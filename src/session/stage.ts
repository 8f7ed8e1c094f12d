import { cpSync, existsSync, renameSync } from "node:fs";
import type { HostContext, HostLaunch } from "../../types/host.js";
import { Fault, messageOf } from "../base/errors.ts";
import { remove } from "../base/files.ts";
import { within } from "../base/time.ts";
import { obtainPlugin } from "../plugin/pack.ts";
import { Owned } from "../process/owned.ts";
import { run } from "../process/run.ts";
import { Scratch } from "../process/scratch.ts";
import { serve } from "../process/serve.ts";
import { Sandbox, toolsByName } from "../sandbox/sandbox.ts";
import type { SessionPlan } from "./plan.ts";

const copyTree = (from: string, to: string) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });

/** A sandbox made ready for its host: files, plugins, the host's config, and any server that the host needs. */
export class Stage implements AsyncDisposable {
  readonly sandbox: Sandbox;
  plugins: HostContext["plugins"] = [];
  install: "cold" | "copied" | null = null;
  #plan: SessionPlan;
  #signal: AbortSignal;
  #tarballs = new Scratch();
  #servers: Owned[] = [];
  #prepared = false;

  constructor(plan: SessionPlan, signal: AbortSignal) {
    this.#plan = plan;
    this.#signal = signal;
    this.sandbox = new Sandbox(plan.folder, plan.projectRoot);
  }

  get #installFolder(): string | undefined {
    const { host, plugin, info } = this.#plan;
    return plugin ? host.installFolder?.(plugin, this.sandbox.paths, info.version) : undefined;
  }

  async fill(): Promise<void> {
    const { host, info, options, plugin, projectRoot, seed } = this.#plan;
    const { installMs } = options.timeouts;
    this.sandbox.fill({ ...options, tools: { ...toolsByName(host.tools), ...options.tools } }, host.reservedEnv);
    const context = { projectRoot, folder: this.#tarballs.path, timeoutMs: installMs, signal: this.#signal, warn() {} };
    for (const other of options.alongside)
      this.plugins.push({ ...(await obtainPlugin(other.spec, context)), options: other.options ?? {} });
    if (plugin) {
      const target = this.#installFolder;
      const copied = seed?.use && target && existsSync(seed.folder);
      if (copied) copyTree(seed.folder, target);
      this.install = copied ? "copied" : "cold";
      this.plugins.push({ ...plugin, options: options.pluginOptions ?? plugin.options });
    }
    const { workspace, home } = this.sandbox.paths;
    for (const hook of options.setup) {
      const done = Promise.try(hook, { workspace, home, host: info, env: this.sandbox.env }).catch((error) => {
        throw new Fault(`setup threw: ${messageOf(error)}`);
      });
      await within(installMs, done, () => new Fault(`setup did not end within ${installMs} ms.`), this.#signal);
    }
  }

  /** Keeps a verified cold install for later scenarios. It is taken before the body can have touched it. */
  keepInstall(): void {
    const { seed } = this.#plan;
    const source = this.#installFolder;
    if (!seed?.fill || !source || !existsSync(source) || existsSync(seed.folder)) return;
    const draft = `${seed.folder}.${process.pid}`;
    copyTree(source, draft);
    try {
      renameSync(draft, seed.folder);
    } catch (error) {
      if (!existsSync(seed.folder)) throw error;
      remove(draft); // A scenario beside this one was faster.
    }
  }

  /** Has the host write its config. The result's `env` is the whole environment. */
  async prepare(modelUrl: string | undefined): Promise<HostLaunch & { env: Record<string, string> }> {
    const { host, info, binary, options } = this.#plan;
    const { paths, env } = this.sandbox;
    const signal = this.#signal;
    const { installMs, startupMs } = options.timeouts;
    const program = (command: string[], extra?: Record<string, string>) => ({
      command,
      cwd: paths.workspace,
      env: { ...env, ...extra, ...options.env },
    });
    const launch = await host.prepare({
      version: info.version,
      binary,
      sandbox: paths,
      plugins: this.plugins,
      modelUrl,
      api: options.api,
      hostConfig: options.hostConfig,
      keyboard: options.keyboard,
      restart: this.#prepared,
      run: (command, extra) =>
        run({ ...program(command, extra), what: "The host's install", timeoutMs: installMs, signal }),
      serve: (command, extra) => {
        const server = new Owned(program(command, extra));
        this.#servers.push(server);
        return serve(server, "The host's server", startupMs, signal);
      },
    });
    this.#prepared = true;
    if (this.plugins.length && !launch.load)
      throw new Fault(`${host.title ?? host.kind} loads no plugins. Set plugin: false in the config.`);
    return { ...launch, env: program([], launch.env).env };
  }

  /** Hands over the servers, for the caller to end. */
  takeServers = () => this.#servers.splice(0);

  async [Symbol.asyncDispose](): Promise<void> {
    try {
      await Promise.all(this.takeServers().map((server) => server.end()));
    } finally {
      this.#tarballs[Symbol.dispose]();
      this.sandbox[Symbol.dispose]();
    }
  }
}
