import type { TextOptions } from "../../../types/expect.js";
import { linesOf } from "../../terminal/area.ts";
import type { Judge } from "./locator.ts";

const squeeze = (text: string) => text.replace(/\s+/g, " ").trim();

/** As in Playwright, the option goes before a pattern's own flag. */
function withCase(pattern: RegExp, ignoreCase: boolean | undefined): RegExp {
  if (ignoreCase === undefined) return pattern;
  return new RegExp(pattern, pattern.flags.replace("i", "") + (ignoreCase ? "i" : ""));
}

export function hasText(expected: string | RegExp, { ignoreCase }: TextOptions): Judge {
  const whole = typeof expected === "string" ? new RegExp(`^${RegExp.escape(squeeze(expected))}$`, "u") : expected;
  const pattern = withCase(whole, ignoreCase);
  return (screen, area) => {
    const received = squeeze(linesOf(screen, area).join(" "));
    return { pass: received.search(pattern) >= 0, received, part: received };
  };
}

export function containsText(expected: string | RegExp, { ignoreCase }: TextOptions): Judge {
  const part = typeof expected === "string" ? new RegExp(RegExp.escape(expected), "u") : expected;
  const pattern = withCase(part, ignoreCase);
  return (screen, area) => {
    const received = linesOf(screen, area);
    return { pass: received.join("\n").search(pattern) >= 0, received };
  };
}
