// Biome on all code, and tsc on the source. Both run even if the first fails.
import { passThrough } from "./cli.ts";

const biome = await passThrough(["node_modules/.bin/biome", "check", "--error-on-warnings", ...process.argv.slice(2)]);
const tsc = await passThrough(["node_modules/.bin/tsc"]);
process.exit(biome || tsc);
