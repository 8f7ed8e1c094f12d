import { realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { HostContext, HostLaunch, PluginError } from "../../../types/host.js";
import { remove, writeJson } from "../../base/files.ts";
import { copyProbe, errorNotesFor, type Note, NotedErrors } from "../noted-errors.ts";

type Watched = Pick<HostLaunch, "command" | "stopSignal" | "probes" | "pluginErrors"> & {
  /** Where the probe reports what pi has loaded, if it has a probe. */
  loadedFile?: string;
};

function pluginAt(path: string, { plugins }: HostContext): number | undefined {
  const index = plugins.findIndex(({ manifest }) => path.includes(`/node_modules/${manifest.name}/`));
  return index < 0 ? undefined : index;
}

/** A build of pi that is one executable takes no probe, so it is only read. */
function fromOutput(output: string, context: HostContext): PluginError[] {
  return [...output.matchAll(/^ Extension\s+"([^"]+)"\s+error: (.*)/gm)].map(([, path = "", message = ""]) => ({
    message: message.trim(),
    plugin: pluginAt(path.replace(/\s+/g, ""), context),
  }));
}

/** How to start pi so that what its extensions throw is known. */
export function watched(context: HostContext): Watched {
  const { binary, sandbox } = context;
  if (!realpathSync(binary).endsWith(".js"))
    return { command: [binary], pluginErrors: ({ output }) => fromOutput(output, context) };
  const folder = join(sandbox.root, "probes/node/errors");
  const [script, errors] = [join(folder, "probe.js"), join(sandbox.root, "probes/errors.out")];
  const sha256 = copyProbe({ [script]: join(import.meta.dir, "probes/errors.js"), ...errorNotesFor(folder) });
  writeJson(join(sandbox.root, "probes/package.json"), { type: "module" });
  const loaded = join(sandbox.root, "probes/loaded.out");
  remove(loaded);
  const url = `${pathToFileURL(script)}?${new URLSearchParams({ errors, loaded, sandbox: sandbox.root })}`;
  const noted = new NotedErrors(errors);
  const fromNote = ({
    how,
    name,
    message,
    stack,
    label = "uncaught",
    path = "",
  }: Note & { path?: string }): PluginError => ({
    ...(stack ? { name, message, stack } : noted.behind(message)),
    where: label.replace(/:$/, ""),
    plugin: pluginAt(path, context) ?? (how === "issue" ? pluginAt(message, context) : undefined),
    ...(how === "issue" && { needsFrame: true, reported: true }),
  });
  return {
    command: ["/usr/bin/env", "node", "--import", url, binary],
    loadedFile: loaded,
    stopSignal: "SIGUSR2",
    probes: { errors: sha256 },
    pluginErrors: () => noted.next().map(fromNote),
  };
}
