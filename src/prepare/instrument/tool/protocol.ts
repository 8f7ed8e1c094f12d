// What the instrumenter is given, and what it gives back.
export interface Order {
  for: "coverage" | "mutants";
  /** The folder whose `node_modules` has the libraries. */
  tools: string;
  /** The text of `startRuntime`. */
  runtime: string;
  /** `mark` goes into the file in a way that no build removes. */
  files: { path: string; text: string; mark: string }[];
}

/** Lines count from 1, and columns from 0. */
export interface Position {
  line: number;
  column: number;
}

export interface Counter extends Position {
  kind: "statement" | "function" | "branch";
  name?: string;
  /** Which way of the branch at that position. */
  arm?: number;
}

export interface Mutation extends Position {
  kind: "mutant";
  end: Position;
  mutator: string;
  replacement: string;
  /** The reason that a comment gives for leaving it out. */
  equivalent?: string;
}

/** The slot of a file's place is `firstSlot` plus its index. */
export type Rewritten = { code: string; firstSlot: number; places: (Counter | Mutation)[] } | { error: string };
