import type { Receipt, ScenarioRecord } from "../../evidence/schema.ts";
import type { DiffLine } from "../diff.ts";

export type Facts = Omit<Receipt, "scenarios">;

export interface PageResult {
  record: ScenarioRecord;
  /** An index into the page's receipts. */
  receipt: number;
  headline: string;
  hostState: string | undefined;
  /** For each checkpoint; empty for one that passed. */
  diffs: DiffLine[][];
  /** An asciicast, gzipped, in base64. */
  replay: string | undefined;
}

export interface PageSection {
  label: string;
  columns: string[];
  rows: { name: string; results: (PageResult | null)[] }[];
}

/** All that the page shows. */
export interface PageData {
  title: string;
  status: string;
  totals: string;
  notes: string[];
  verdicts: { head: string[]; rows: string[][] };
  sections: PageSection[];
  receipts: Facts[];
}
