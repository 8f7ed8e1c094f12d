import type { CheckpointOptions, LocatorMatchers } from "../../../types/expect.js";
import type { Area, Cursor, Screen, Style } from "../../../types/screen.js";
import { Fault } from "../../base/errors.ts";
import { cellsOf, linesOf } from "../../terminal/area.ts";
import type { Check, Observation, Subject } from "../check.ts";
import type { ScreenLocator } from "../locator.ts";
import { snapshotCheck } from "./snapshot.ts";

type Judge = (screen: Screen, area: Area) => Observation;

const STYLE_KEYS = ["fg", "bg", "bold", "dim", "italic", "underline", "blink", "inverse", "invisible", "strikethrough"];
const CURSOR_KEYS = ["col", "row", "shape", "visible"];

const squeeze = (text: string) => text.replace(/\s+/g, " ").trim();
const pick = <T extends object>(from: T, like: Partial<T>) =>
  Object.fromEntries(Object.keys(like).map((key) => [key, from[key as keyof T]]));

/** A check that cannot fail is refused. */
function checkKeys(matcher: string, given: object, known: string[]): void {
  const keys = Object.keys(given ?? {});
  if (!keys.length || keys.some((key) => !known.includes(key)))
    throw new Fault(`${matcher} takes one or more of ${known.join(", ")}.`);
}

function hasLines(expected: readonly string[]): Judge {
  if (
    !Array.isArray(expected) ||
    !expected.length ||
    expected.some((line) => typeof line !== "string" || /[\r\n]/.test(line))
  ) {
    throw new Fault('toHaveLines takes an array with a string for each line. An empty prompt is [""].');
  }
  const spaced = expected.find((line) => line.endsWith(" "));
  if (spaced)
    throw new Fault(`The expected line ${JSON.stringify(spaced)} has a trailing space, which a screen cannot show.`);
  return (screen, area) => {
    const received = linesOf(screen, area);
    return { pass: Bun.deepEquals(received, [...expected]), received, part: received.join("\n") };
  };
}

const hasText =
  (expected: string | RegExp): Judge =>
  (screen, area) => {
    const received = squeeze(linesOf(screen, area).join(" "));
    return {
      pass: typeof expected === "string" ? received === squeeze(expected) : received.search(expected) >= 0,
      received,
      part: received,
    };
  };

function containsText(expected: string | RegExp): Judge {
  if (!expected || !(typeof expected === "string" || expected instanceof RegExp))
    throw new Fault("toContainText takes some text or a pattern.");
  return (screen, area) => {
    const received = linesOf(screen, area);
    const text = received.join("\n");
    return { pass: typeof expected === "string" ? text.includes(expected) : text.search(expected) >= 0, received };
  };
}

function hasStyle(given: Partial<Style>): Judge {
  checkKeys("toHaveStyle", given, STYLE_KEYS);
  const expected = Object.fromEntries(
    Object.entries(given).map(([key, value]) => [key, typeof value === "string" ? value.toLowerCase() : value]),
  );
  return (screen, area) => {
    const cells = area.flatMap((span) => cellsOf(screen, span));
    const inked = cells.filter(({ text }) => text.trim());
    const styles = (inked.length ? inked : cells).map(({ style }) => pick(style, given));
    const odd = styles.find((style) => !Bun.deepEquals(style, expected));
    return { pass: styles.length > 0 && !odd, received: odd ?? styles[0] };
  };
}

function hasCursor(expected: Partial<Cursor>): Judge {
  checkKeys("toHaveCursor", expected, CURSOR_KEYS);
  return ({ cursor }, [origin]) => {
    const received = pick(
      { ...cursor, col: cursor.col - (origin?.from ?? 0), row: cursor.row - (origin?.row ?? 0) },
      expected,
    );
    return { pass: Bun.deepEquals(received, expected), received, part: JSON.stringify(received) };
  };
}

export function locatorMatchers(subject: Subject, locator: ScreenLocator, negated = false): LocatorMatchers {
  const { context } = locator;
  const define = (matcher: string, expected: unknown, options: CheckpointOptions = {}, reader: () => Check["read"]) =>
    context.checkpoints.add(subject, () => ({
      matcher: negated ? `not.${matcher}` : matcher,
      expected,
      options,
      pure: true,
      needsWindow: negated,
      read: reader(),
    }));

  /** A locator without exactly one match fails, whether or not the matcher is negated. */
  const onOne = (judge: Judge) => (screen: Screen) => {
    const found = locator.findOne(screen);
    if ("problem" in found)
      return { pass: false, received: null, note: found.problem.replace(locator.description, "It") };
    const observation = judge(screen, found.area);
    return { ...observation, pass: observation.pass !== negated };
  };

  const absent = (screen: Screen) => {
    const [area] = locator.find(screen);
    return { pass: !area, received: area ? linesOf(screen, area) : null };
  };

  const counted = (expected: number) => {
    if (!Number.isInteger(expected) || expected < (negated ? 0 : 1)) {
      throw new Fault("toHaveCount takes a whole number above 0. Assert absence with .not.toBeVisible().");
    }
    return (screen: Screen) => {
      const received = locator.find(screen).length;
      return { pass: received > 0 && (received === expected) !== negated, received, part: `${received}` };
    };
  };

  return {
    get not() {
      return locatorMatchers(subject, locator, !negated);
    },
    toHaveLines: (lines, options) => define("toHaveLines", lines, options, () => onOne(hasLines(lines))),
    toHaveText: (text, options) => define("toHaveText", text, options, () => onOne(hasText(text))),
    toContainText: (text, options) => define("toContainText", text, options, () => onOne(containsText(text))),
    toHaveStyle: (style, options) => define("toHaveStyle", style, options, () => onOne(hasStyle(style))),
    toHaveCursor: (cursor, options) => define("toHaveCursor", cursor, options, () => onOne(hasCursor(cursor))),
    toHaveCount: (count, options) => define("toHaveCount", count, options, () => counted(count)),
    toBeVisible: (options) =>
      define("toBeVisible", negated ? "absent" : "visible", options, () =>
        negated ? absent : onOne((screen, area) => ({ pass: true, received: linesOf(screen, area) })),
      ),
    toMatchSnapshot: (options = {}) =>
      context.checkpoints.add(subject, (name) => {
        if (negated) throw new Fault("toMatchSnapshot has no .not.");
        return snapshotCheck(context, { ...subject, name }, options, onOne);
      }),
  };
}
