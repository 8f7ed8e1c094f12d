import type { App } from "./app.js";
import type { ScenarioOptions } from "./config.js";

export type ScenarioBody = (app: App) => unknown;

/** Declares once for each row. `%s`, `%d`, `%j` and `$key` in the name stand for the row's values. */
export interface ForEachRow<Row extends readonly unknown[], Body> {
  (name: string, body: Body): void;
  (name: string, options: ScenarioOptions | ((...row: Row) => ScenarioOptions), body: Body): void;
}

/** `Before` is what a body gets before the values of its row. */
export interface Declare<Before extends unknown[]> {
  (name: string, body: (...given: Before) => unknown): void;
  (name: string, options: ScenarioOptions, body: (...given: Before) => unknown): void;
  /** A row that is an array is spread over the body's parameters. */
  each<Row extends readonly unknown[] | []>(
    rows: readonly Row[],
  ): ForEachRow<Row, (...given: [...Before, ...Row]) => unknown>;
  each<Row>(rows: readonly Row[]): ForEachRow<[Row], (...given: [...Before, Row]) => unknown>;
}

export interface Scenario extends Declare<[app: App]> {
  /** Leaves all others out. With `CI` set it is refused. */
  only: Declare<[app: App]>;
  /** Is reported as skipped, and not run. */
  skip: Declare<[app: App]>;
}

export interface Describe extends Declare<[]> {
  /** Leaves all others out. With `CI` set it is refused. */
  only: Declare<[]>;
  /** Its scenarios are reported as skipped, and not run. */
  skip: Declare<[]>;
}
