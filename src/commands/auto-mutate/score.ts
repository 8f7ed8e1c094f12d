import { count } from "../../base/text.ts";
import type { Verdict } from "../../evidence/schema.ts";
import type { Conclusion } from "../../runner/directory.ts";

/** The score is the percentage killed, of all but those that are marked as equivalent. */
export function conclude(verdicts: Verdict[], minScore = 100): Conclusion {
  const of = (wanted: string) => verdicts.filter(({ verdict }) => verdict === wanted).length;
  const judged = verdicts.length - of("equivalent");
  const score = judged ? (of("killed") * 100) / judged : 100;
  const words = {
    survived: "survived",
    "not-covered": "not covered",
    error: "in error",
    equivalent: "more marked as equivalent",
  };
  const others = Object.entries(words).flatMap(([verdict, word]) => (of(verdict) ? `${of(verdict)} ${word}` : []));
  const shown = `${Math.floor(score * 10) / 10}%${score < minScore && minScore < 100 ? `, below --min-score ${minScore}` : ""}`;
  const conclusion = `${[`${of("killed")} of ${count(judged, "mutant")} killed (${shown})`, ...others].join(", ")}.`;
  if (of("error")) return { status: "error", verdicts, conclusion };
  return { status: score >= minScore ? "passed" : "failed", verdicts, conclusion };
}
