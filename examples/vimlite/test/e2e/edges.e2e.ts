import { expect, scenario } from "tuiproof";
import { EDGES } from "../edges.ts";

const LEFT = "\x1b[D";

for (const [name, edges] of Object.entries(EDGES)) {
  scenario(name, async (app) => {
    for (const [index, [before, keys, after]] of edges.entries()) {
      const [head = "", tail = ""] = before.split("|");
      if (index) await app.keys("<C-c>");
      // Escape then steps back on to the character that follows the bar.
      await app.write(head + tail + LEFT.repeat(tail.replace(/^./, "").length));
      await app.keys(`<Esc>${keys}|`);
      await expect(app.prompt, `${keys} in ${JSON.stringify(before)}`).toHaveLines(after.split("\n"));
    }
  });
}
