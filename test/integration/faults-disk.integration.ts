import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { one } from "../support/code.ts";
import { RUN, run } from "../support/faults.ts";
import { CLI, cleanUpAfterAll, Project } from "../support/project.ts";

cleanUpAfterAll();

describe("the disk", () => {
  test.concurrent("the output becomes unwritable", async () => {
    const scenarios = ({ scenario, fs, typesAbc }) => {
      scenario("one", async (app) => {
        const folder = `${app.workspace}/../../../../v1`;
        fs.renameSync(folder, `${folder}-moved`);
        fs.writeFileSync(folder, "");
        await typesAbc(app);
      });
      scenario("two", typesAbc);
    };
    const result = (await run({ scenarios })).exits(2, /Cannot write .*ENOTDIR/);
    expect(result.summary.status).toBe("error");
    expect(result.receipt("v1-moved").status).toBe("running");
  });

  test.concurrent("the output becomes full", async () => {
    const project = new Project({
      scenarios: one(async ({ app, fs, typesAbc }) => {
        try {
          fs.writeFileSync(`${app.workspace}/ballast`, Buffer.alloc(8 << 20));
        } catch {}
        await typesAbc(app);
      }),
    });
    const script =
      'mkdir "$0" && mount -t tmpfs -o size=4m tmpfs "$0" && { "$@" --out "$0"; code=$?; cp -r "$0/v1" "$0/summary.json" ..; exit $code; }';
    (await project.start(["unshare", "-rm", "sh", "-c", script, "OUT", ...CLI, ...RUN]).done).exits(
      2,
      /ENOSPC|No space left/,
    );
    for (const file of ["v1/receipt.json", "summary.json"]) {
      expect(JSON.parse(readFileSync(join(project.base, file), "utf8")).status).toBeOneOf(["running", "error"]);
    }
  });
});
