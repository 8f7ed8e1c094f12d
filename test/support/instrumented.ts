// A project on the stand-in host that can get the instrumenter, from the user's cache or registry.
import { join } from "node:path";
import { types } from "./code.ts";
import { Project, shoutSource, TIMEOUTS, VERSION } from "./project.ts";

export function instrumentable(tui, { config = {}, files = {}, manifest = {}, ...rest }) {
  const hosts = { v1: `opencode@${VERSION}` };
  const project = new Project({
    ...rest,
    real: true,
    values: { types },
    config: {
      hosts,
      plugin: { path: "plugin" },
      ...config,
      timeouts: { ...TIMEOUTS, installMs: 120_000, ...config.timeouts },
    },
    files: { ...shoutSource(manifest, tui), ...files },
  });
  project.env.TUIPROOF_V1_BIN = join(project.base, "bin/stand-in");
  return project;
}
