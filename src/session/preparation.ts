import type { PluginConfig, SessionOptions } from "../../types/config.js";
import type { HostEntry } from "../config/host-entry.ts";
import { resolveOptions, timeoutsOf } from "../config/options.ts";
import type { Settings } from "../config/settings.ts";
import { type PackContext, packPlugin } from "../plugin/pack.ts";
import { Scratch } from "../process/scratch.ts";
import type { ProvisionContext } from "../provision/context.ts";
import { cacheFolder } from "../provision/store.ts";
import { type DriverBinary, prepareDriver } from "../terminal/driver-binary.ts";
import { type FoundHost, findHost, provisionContext } from "./find-host.ts";
import type { SessionPlan } from "./plan.ts";

export interface PreparationOptions extends Partial<Pick<ProvisionContext, "progress">> {
  signal: AbortSignal;
  /** Takes the cache's place. */
  storeFolder?: string;
  warn(message: string): void;
}

/** What a command's sessions share: the driver, the hosts and the tarballs. Each is prepared once. */
export class Preparation implements Disposable {
  readonly provisioning: ProvisionContext;
  readonly packing: PackContext;
  readonly scratch = new Scratch();
  #settings: Settings;
  #driver: DriverBinary | undefined;
  #hosts = new Map<HostEntry, Promise<FoundHost>>();

  constructor(settings: Settings, { storeFolder = cacheFolder(), ...rest }: PreparationOptions) {
    const { signal, warn } = rest;
    this.#settings = settings;
    this.provisioning = provisionContext(settings, storeFolder, signal, rest);
    this.packing = {
      projectRoot: settings.root,
      folder: this.scratch.path,
      timeoutMs: timeoutsOf(settings.shared).installMs,
      signal,
      warn,
    };
  }

  get driver(): DriverBinary {
    this.#driver ??= prepareDriver(this.scratch.path);
    return this.#driver;
  }

  host(entry: HostEntry): Promise<FoundHost> {
    const found = this.#hosts.get(entry) ?? findHost(entry, this.#settings, this.provisioning);
    this.#hosts.set(entry, found);
    return found;
  }

  async pack(config: PluginConfig | false, signal = this.packing.signal): Promise<SessionPlan["plugin"]> {
    return config
      ? { ...(await packPlugin(config, { ...this.packing, signal })), options: config.options ?? {} }
      : null;
  }

  /** For a single session, outside a run. */
  async plan(
    entry: HostEntry,
    config: PluginConfig | false,
    options: SessionOptions,
    folder: string,
  ): Promise<SessionPlan> {
    const driver = this.driver.executable;
    const [finding, packing] = [this.host(entry), this.pack(config)];
    await Promise.allSettled([finding, packing]);
    const { binary, version } = await finding;
    const { root, shared } = this.#settings;
    const info = { name: entry.name, kind: entry.host.kind, version };
    return {
      projectRoot: root,
      host: entry.host,
      info,
      binary,
      driver,
      plugin: await packing,
      options: resolveOptions(shared, options),
      folder,
    };
  }

  [Symbol.dispose](): void {
    this.scratch[Symbol.dispose]();
  }
}
