// Writes docs/report.png: the report of the root suite on a vimlite whose `w` does nothing.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { closeBrowsers, openReport } from "../test/support/browser.ts";
import { passThrough, ROOT, TUIPROOF } from "./cli.ts";

const base = mkdtempSync(join(tmpdir(), "picture-"));
const [project, out] = [join(base, "project"), join(base, "run")];
for (const path of ["tuiproof.config.ts", "examples/vimlite", "test/e2e"])
  cpSync(join(ROOT, path), join(project, path), { recursive: true });
const motions = join(project, "examples/vimlite/src/motions.ts");
writeFileSync(motions, readFileSync(motions, "utf8").replace("to: nextWord", "to: (_, at) => at"));
if ((await passThrough([...TUIPROOF, "run", "--jobs", "2", "--out", out], {}, project)) !== 1)
  throw new Error("The run should fail.");
{
  await using report = await openReport(join(out, "report.html"), { height: 900 });
  await report.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  await report.screen("Xone two three");
  // The receipt's facts, below the screen, name paths of whoever ran this.
  await report.page.$eval(".facts", (facts) => facts.remove());
  await report.page.screenshot({ path: join(ROOT, "docs/report.png") });
}
await closeBrowsers();
rmSync(base, { recursive: true });
