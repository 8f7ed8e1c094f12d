import { count } from "../../base/text.ts";
import type { Verdict } from "../../evidence/schema.ts";
import type { Conclusion } from "../../runner/directory.ts";

const OTHERS = {
  survived: "survived",
  "not-covered": "not covered",
  error: "in error",
  equivalent: "more marked as equivalent",
};

/** The score is the percentage killed, of all but those that are marked as equivalent. */
function tally(verdicts: Verdict[]) {
  const of = (wanted: string) => verdicts.filter(({ verdict }) => verdict === wanted).length;
  const judged = verdicts.length - of("equivalent");
  return { of, judged, score: judged ? (of("killed") * 100) / judged : 100 };
}

export function scoreInWords(verdicts: Verdict[], minScore = 100): string {
  const { of, judged, score } = tally(verdicts);
  const others = Object.entries(OTHERS).flatMap(([verdict, word]) => (of(verdict) ? `${of(verdict)} ${word}` : []));
  const shown = `${Math.floor(score * 10) / 10}%${score < minScore && minScore < 100 ? `, below --min-score ${minScore}` : ""}`;
  return [`${of("killed")} of ${count(judged, "mutant")} killed (${shown})`, ...others].join(", ");
}

export function conclude(verdicts: Verdict[], minScore = 100): Conclusion {
  const { of, score } = tally(verdicts);
  const conclusion = `${scoreInWords(verdicts, minScore)}.`;
  if (of("error")) return { status: "error", verdicts, conclusion };
  return { status: score >= minScore ? "passed" : "failed", verdicts, conclusion };
}
