import type { Peeked } from "../commands/peek.ts";
import type { Line } from "./output.ts";
import { withVersion } from "./release.ts";

const framed = (lines: string[]) => lines.map((line) => ({ text: `│ ${line}`.trimEnd() }));
const heading = (text: string): Line => ({ text: `\n${text}`, tone: "bold" });
const toPaste = (code: string[]) => code.map((text): Line => ({ text: `  ${text}`, tone: "green" }));
const place = ({ col, row }: { col: number; row: number }) => `column ${col}, row ${row}`;

export function peekLines({ host, screen, cursor, parts, expectations, requests = [] }: Peeked): Line[] {
  return [
    { text: `The screen of ${host.name} (${withVersion(host.kind, host)})`, tone: "bold" },
    ...framed(screen.slice(0, screen.findLastIndex(Boolean) + 1)),
    { text: `The cursor is at ${place(cursor)}, a ${cursor.shape}${cursor.visible ? "" : ", and hidden"}.` },
    ...Object.entries(parts).flatMap(([name, part]) => [
      heading(`${name}${part.cursor ? `, with the cursor at ${place(part.cursor)}` : ""}`),
      ...framed(part.lines),
      ...toPaste(part.expectations),
    ]),
    ...(expectations.length ? [heading("elsewhere on the screen"), ...toPaste(expectations)] : []),
    ...requests.flatMap(({ lastUserText, toolNames }, index) => [
      heading(`app.model.requests[${index}], whose system prompt --json gives`),
      ...framed([`lastUserText: ${JSON.stringify(lastUserText)}`, `toolNames: ${toolNames.join(", ")}`]),
    ]),
  ];
}
