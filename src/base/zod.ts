// As a package, zod is 8 MB of the install, and a hundred files to read at each start.
export { z } from "../../vendor/zod.js";
