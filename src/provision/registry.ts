import { z } from "zod";
import { Fault } from "../base/errors.ts";
import { run } from "../process/run.ts";
import { Scratch } from "../process/scratch.ts";
import { toolSandbox, withoutUserInfo } from "../sandbox/environment.ts";
import { fetchJson, type HttpContext, Unavailable } from "./http.ts";

const Release = z.object({
  dist: z.object({ tarball: z.string(), integrity: z.string().optional() }),
  engines: z.object({ node: z.string().optional() }).optional().catch(undefined),
});
const Packument = z.object({
  "dist-tags": z.record(z.string(), z.string()).default({}),
  versions: z.record(z.string(), Release).default({}),
});
export type Packument = z.infer<typeof Packument>;

/** The user's npm registry, asked with no credential. */
export class Registry {
  #context: HttpContext;
  #packuments = new Map<string, Promise<Packument>>();
  #fallback: Promise<string> | undefined;

  constructor(context: HttpContext) {
    this.#context = context;
  }

  /** With no address in the user's settings, it is whatever their npm uses. */
  async #askNpm(): Promise<string> {
    using scratch = new Scratch();
    const command = ["npm", "config", "get", "registry"];
    const result = await run({
      ...this.#context,
      ...toolSandbox(scratch.path, this.#context.projectRoot),
      what: command.join(" "),
      command,
    });
    if (!result.ok) throw new Fault("npm does not tell its registry. Set npm_config_registry.");
    return withoutUserInfo(result.stdout.trim());
  }

  async #fetch(name: string): Promise<Packument> {
    const { npm } = this.#context.network;
    const configured = npm[`${name.split("/")[0]}:registry`] ?? npm.registry;
    if (!configured) this.#fallback ??= this.#askNpm();
    const url = `${(configured ?? (await this.#fallback))?.replace(/\/$/, "")}/${name.replace("/", "%2f")}`;
    const parsed = Packument.safeParse(
      await fetchJson(url, "application/vnd.npm.install-v1+json, application/json", this.#context),
    );
    if (!parsed.success) throw new Fault(`${url} did not answer with a package's versions.`);
    return parsed.data;
  }

  packument(name: string): Promise<Packument> {
    const packument = this.#packuments.get(name) ?? this.#fetch(name);
    this.#packuments.set(name, packument);
    return packument;
  }

  async release(name: string, version: string): Promise<z.infer<typeof Release>> {
    const release = (await this.packument(name)).versions[version];
    if (!release) throw new Unavailable(`${name}@${version} was not found in the registry.`);
    return release;
  }

  /** The packuments of those of the packages that exist. */
  async existing(names: string[]): Promise<Packument[]> {
    const results = await Promise.allSettled(names.map((name) => this.packument(name)));
    const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
    const fault = errors.find((error) => !(error instanceof Unavailable && error.message.endsWith("not found.")));
    if (fault) throw fault;
    return results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  }
}
