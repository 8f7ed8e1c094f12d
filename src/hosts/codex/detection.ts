import type { Detection } from "../../../types/host.js";
import { asList, asTable, parseTable } from "../../base/tables.ts";
import type { ReadPacked } from "../../plugin/tarball.ts";
import type { Dialect, Layout } from "../marketplace/contents.ts";
import { HOOKS_FILE, SERVERS_FILE } from "../marketplace/contents.ts";
import { listingOf, pluginsIn } from "../marketplace/listing.ts";
import { identify, isAgentPlugin, MANIFEST, MARKETPLACE } from "../marketplace/manifest.ts";

export const OWN_MANIFEST = ".codex-plugin/plugin.json";
const OWN_MARKETPLACE = ".agents/plugins/marketplace.json";
const MANIFESTS = [OWN_MANIFEST, MANIFEST, ".cursor-plugin/plugin.json"];

/** A key of the manifest replaces the usual file. Its marketplace's entry declares nothing. */
function layoutOf(read: ReadPacked): Layout {
  const older = MANIFESTS.find((path) => read(path) !== undefined) ?? OWN_MANIFEST;
  const isStandard = isAgentPlugin(read);
  const manifest = isStandard ? "plugin.json" : older;
  const extension = asTable(parseTable(read(manifest)).extensions)["com.openai"];
  const given = isStandard ? asTable(extension ?? parseTable(read(OWN_MANIFEST))) : parseTable(read(manifest));
  const declared = (key: string) => asList(given[key]);
  const or = (key: string, usual: string) => (given[key] === undefined ? [usual] : declared(key));
  // With the standard's manifest the usual hooks are lost, which is for the host to show.
  return {
    manifest,
    declared,
    hooks: or("hooks", HOOKS_FILE),
    servers: isStandard ? ["mcp.json"] : or("mcpServers", SERVERS_FILE),
  };
}

export const dialect: Dialect = { marketplaces: [OWN_MARKETPLACE, MARKETPLACE], layoutOf };

export const detection: Detection = {
  claims: (_, paths, read) => paths.includes(OWN_MANIFEST) || paths.includes(OWN_MARKETPLACE) || isAgentPlugin(read),
  identify,
  marketplaces: {
    pluginsIn: (folder) => pluginsIn(folder, dialect.marketplaces),
    listingOf,
    couldRead: (paths) => MANIFESTS.some((path) => paths.includes(path)),
  },
  suggest: () => ({ pins: ["codex"], firstScenario: "takes a turn" }),
  sealedFiles: () => [],
};
