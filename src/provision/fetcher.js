// The process that makes one request: fetcher.js <order.json>. It runs on Node, since npm's libraries need Node's sockets
// for proxies and CAs. Each line that it prints is a report in JSON.
import { createWriteStream, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pipeline } from "node:stream/promises";

/** @type {{ cli: string, address: string, file: string, limit: number, options: object }} */
const { cli, address, file, limit, options } = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const fetch = createRequire(cli)("npm-registry-fetch");

/** @param {import("./http.ts").Report} fields */
const report = (fields) => console.log(JSON.stringify(fields));

let bytes = 0;
let answered = false;
try {
  const response = await fetch(address, options);
  answered = true;
  const total = Number(response.headers.get("content-length"));
  let reportedAt = Number.NEGATIVE_INFINITY;
  const check = () => {
    if (Math.max(total, bytes) > limit) throw Object.assign(new Error("too large"), { code: "ELIMIT" });
    if (performance.now() - reportedAt < 100) return;
    reportedAt = performance.now();
    report({ bytes, total });
  };
  check();
  /** @param {AsyncIterable<Buffer>} chunks */
  async function* counted(chunks) {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      check();
      yield chunk;
    }
  }
  await pipeline(counted(response.body), createWriteStream(file));
  report({ bytes, total });
} catch (thrown) {
  const { code, statusCode: status, message } = Object(thrown);
  report({ bytes, total: 0, error: { code, status, message, answered } });
}
process.exit(0);
