// The rows of `.each`, and the names made from them.
import { Fault } from "../base/errors.ts";

const PLACEHOLDER = /%[sdifjop#%]|\$(\w+(?:\.\w+)*)/g;

/** A row that is no array is one value. */
export function rowsOf(table: unknown): unknown[][] {
  if (!Array.isArray(table) || "raw" in table) throw new Fault(".each takes an array of rows.");
  if (!table.length) throw new Fault(".each has no rows, so it would prove nothing.");
  const spread = table.every(Array.isArray);
  return table.map((row) => (spread ? row : [row]));
}

const inspect = (value: unknown) => Bun.inspect(value, { compact: true });
const asText = (value: unknown) => (typeof value === "string" ? value : inspect(value));

const FORMATS: Record<string, (value: unknown) => string> = {
  "%s": asText,
  "%d": (value) => `${Number(value)}`,
  "%f": (value) => `${Number(value)}`,
  "%i": (value) => `${Math.trunc(Number(value))}`,
  "%j": (value) => JSON.stringify(value) ?? "undefined",
  "%o": inspect,
  "%p": inspect,
};

function fieldOf(row: unknown, path: string): { value: unknown } | undefined {
  let value = row;
  for (const key of path.split(".")) {
    if (typeof value !== "object" || value === null || !(key in value)) return undefined;
    value = Reflect.get(value, key);
  }
  return { value };
}

/** Values that the template has no place for are left out. A name is one line, so a line break is spelled out. */
export function nameOfRow(template: string, row: unknown[], index: number): string {
  const unused = [...row];
  const fill = (placeholder: string, path: string | undefined) => {
    if (placeholder === "%%") return "%";
    if (placeholder === "%#") return `${index}`;
    if (path) {
      const field = fieldOf(row[0], path);
      return field ? asText(field.value) : placeholder;
    }
    return unused.length ? (FORMATS[placeholder]?.(unused.shift()) ?? "") : placeholder;
  };
  return template.replace(PLACEHOLDER, (placeholder, path) =>
    fill(placeholder, path).replaceAll("\n", "\\n").replaceAll("\r", "\\r"),
  );
}
