// What a run's scenarios reached of the plugin's source.
import { z } from "../base/zod.ts";

export const COVERAGE_VERSION = 1;
export const COVERAGE_FILES = { data: ["coverage", "coverage.json"], lcov: ["coverage", "lcov.info"] } as const;

const Point = z.object({
  kind: z.enum(["statement", "function", "branch"]),
  line: z.int().positive(),
  column: z.int(),
  name: z.string().optional().describe("Of a function."),
  arm: z.int().optional().describe("Which way of the branch at that place."),
  count: z.number(),
  by: z.array(z.int()).describe("Indexes into scenarios."),
});

export const Coverage = z.object({
  coverageVersion: z.literal(COVERAGE_VERSION),
  scenarios: z.array(z.object({ host: z.string(), name: z.string() })),
  files: z.array(
    z.object({ path: z.string().describe("From the project root."), text: z.string(), points: z.array(Point) }),
  ),
});

export type Point = z.infer<typeof Point>;
export type Coverage = z.infer<typeof Coverage>;
export type CoveredFile = Coverage["files"][number];

/** Adds up those that are at one place, and puts them in the order of the source. */
export function mergePoints(points: Point[]): Point[] {
  const alike = Map.groupBy(points, ({ kind, line, column, arm }) => `${kind} ${line} ${column} ${arm}`);
  const merged = [...alike.values()].map((same) => ({
    ...(same[0] as Point),
    count: same.reduce((sum, { count }) => sum + count, 0),
    by: [...new Set(same.flatMap(({ by }) => by))],
  }));
  return merged.sort((a, b) => a.line - b.line || a.column - b.column);
}

/** `conflicts` has each file whose text differs between the runs, so that its lines cannot be added up. */
export function mergeCoverage(all: Coverage[]): { coverage: Coverage; conflicts: string[] } {
  const scenarios: Coverage["scenarios"] = [];
  const moved = all.flatMap((one) => {
    const first = scenarios.push(...one.scenarios) - one.scenarios.length;
    const move = (point: Point) => ({ ...point, by: point.by.map((index) => first + index) });
    return one.files.map((file) => ({ ...file, points: file.points.map(move) }));
  });
  const conflicts: string[] = [];
  const files = [...Map.groupBy(moved, ({ path }) => path)].map(([path, copies]) => {
    const [{ text }] = copies as [CoveredFile];
    const same = copies.filter((copy) => copy.text === text);
    if (same.length < copies.length) conflicts.push(path);
    return { path, text, points: mergePoints(same.flatMap(({ points }) => points)) };
  });
  return { coverage: { coverageVersion: COVERAGE_VERSION, scenarios, files }, conflicts };
}
