// Text as a reader takes it from the screen: along the terminal's own wraps and, loosely, along a program's.
import type { Area, Screen, Span } from "../../types/screen.js";
import { cellsOf } from "./area.ts";

type Place = { row: number; from: number; to: number };

/** Text that reads as one line, and where each of its UTF-16 units is. */
interface Flow {
  text: string;
  places: (Place | undefined)[];
}

/** Borders, and the gap between two columns. */
const BORDER = /^[\u2500-\u259f|]$/;
const GAP = 2;
/** A program breaks a word only when its line is full, and a line of fewer cells than this seldom is. */
const FULL_LINE = 16;

/** One spelling for all that look alike: composed, with plain spaces, and with no choice of an emoji's style. */
export const plainForm = (text: string) =>
  text
    .normalize()
    .replace(/\p{Zs}/gu, " ")
    .replace(/[\ufe0e\ufe0f]/g, "");

function append(flow: Flow, screen: Screen, span: Span, form?: (text: string) => string): void {
  const cells = cellsOf(screen, span);
  for (const [index, cell] of cells.entries()) {
    const text = form?.(cell.text) ?? cell.text;
    const from = span.from + index;
    const place = { row: span.row, from, to: from + (cells[index + 1]?.text === "" ? 2 : 1) };
    flow.text += text;
    for (let unit = 0; unit < text.length; unit++) flow.places.push(place);
  }
}

const continues = (screen: Screen, above: Span | undefined, span: Span) =>
  !!screen.wrapped?.[span.row] && above?.row === span.row - 1 && above.to >= screen.cols && span.from === 0;

/** The area's lines, with the rows that the terminal wrapped joined again. Each keeps its trailing blanks. */
function flowsOf(screen: Screen, area: Area): Flow[] {
  const flows: Flow[] = [];
  for (const [index, span] of area.entries()) {
    if (!continues(screen, area[index - 1], span)) flows.push({ text: "", places: [] });
    const next = area[index + 1];
    // A wide character that does not fit in the last column leaves it blank.
    const padded = next && continues(screen, span, next) && screen.cells[next.row]?.[1]?.text === "";
    const blankEnd = padded && screen.cells[span.row]?.at(-1)?.text === " ";
    append(flows.at(-1) as Flow, screen, blankEnd ? { ...span, to: screen.cols - 1 } : span);
  }
  return flows;
}

export const unwrappedLines = (screen: Screen, area: Area) => flowsOf(screen, area).map(({ text }) => text.trimEnd());

function areaOf(places: Flow["places"]): Area {
  const rows = Map.groupBy(
    places.filter((place) => place !== undefined),
    ({ row }) => row,
  );
  return [...rows].map(([row, own]) => ({ row, from: own[0]?.from ?? 0, to: own.at(-1)?.to ?? 0 }));
}

function matchesIn({ text, places }: Flow, pattern: RegExp): Area[] {
  const everywhere = new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
  return [...text.matchAll(everywhere)]
    .map(({ 0: found, index }) => areaOf(places.slice(index, index + found.length)))
    .filter((area) => area.length);
}

/** Each occurrence within one line. It has a span for each row that the terminal wrapped it over. */
export function findText(screen: Screen, area: Area, text: string | RegExp): Area[] {
  const search = (flow: Flow) => {
    // A literal may end in spaces; a pattern's `$` means the end of the text.
    if (typeof text === "string") return matchesIn(flow, new RegExp(RegExp.escape(text)));
    return matchesIn({ ...flow, text: flow.text.trimEnd() }, text);
  };
  const found = flowsOf(screen, area).flatMap(search);
  // An anchor may mean the edge of a row.
  return found.length || typeof text === "string"
    ? found
    : area.flatMap((span) => flowsOf(screen, [span])).flatMap(search);
}

/** The runs of words in a row, between its borders and wide gaps. */
function piecesOf(screen: Screen, span: Span): Span[] {
  const pieces: Span[] = [];
  let open = false;
  for (const [index, { text }] of cellsOf(screen, span).entries()) {
    const col = span.from + index;
    const last = pieces.at(-1);
    if (BORDER.test(text)) open = false;
    else if (text === " ") continue;
    else if (open && last && col - last.to < GAP) last.to = col + 1;
    else {
      pieces.push({ row: span.row, from: col, to: col + 1 });
      open = true;
    }
  }
  return pieces;
}

/** Each piece, and then the one below it, and so on: the columns that a reader would go down. */
function columnsOf(screen: Screen, area: Area): Span[][] {
  const pieces = area.flatMap((span) => piecesOf(screen, span));
  const rows = Map.groupBy(pieces, ({ row }) => row);
  const below = (piece: Span) => rows.get(piece.row + 1)?.find(({ from, to }) => from < piece.to && piece.from < to);
  const continued = new Set(pieces.map(below));
  return pieces
    .filter((piece) => !continued.has(piece))
    .map((first) => {
      const column = [first];
      for (let next = below(first); next; next = below(next)) column.push(next);
      return column;
    });
}

/** `BREAK` stands where a full line ends, which may be inside a word. */
const BREAK = "\n";

/** Between two rows of which the second does not go on from the first. No text has it. */
const APART = "\0";

function isFull(screen: Screen, { row, from, to }: Span): boolean {
  const cells = screen.cells[row] ?? [];
  const bordered = cells.slice(to, to + GAP + 1).some(({ text }) => BORDER.test(text));
  return to - from >= FULL_LINE || to >= screen.cols - GAP || bordered || /[-/]/.test(cells[to - 1]?.text ?? "");
}

function columnFlow(screen: Screen, column: Span[], joint: string): Flow {
  const flow: Flow = { text: "", places: [] };
  for (const [index, piece] of column.entries()) {
    append(flow, screen, piece, plainForm);
    const next = column[index + 1];
    // Short rows that each begin with a capital are a list.
    const isListed = next && /\p{Lu}/u.test(screen.cells[next.row]?.[next.from]?.text ?? "");
    const between = isFull(screen, piece) ? joint : (isListed && APART) || " ";
    flow.text += between;
    if (between) flow.places.push(undefined);
  }
  return flow;
}

/** A pattern that can run over anything would join rows that have nothing to do with each other. */
const hasWildcard = ({ source }: RegExp) => /\.|\[\^|\\[DW]/.test(source.replace(/\\[^DW]/g, ""));

/** A letter without its accent is another letter. */
const WHOLE_LETTER = "(?![\\u0300-\\u036f\\u3099\\u309a\\u11a8-\\u11c2])";

const FORMS = [(text: string) => text.normalize("NFC"), (text: string) => text.normalize("NFD"), plainForm];

function inOtherForms(screen: Screen, area: Area, pattern: RegExp, evenAsDrawn: boolean): Area[] {
  return area.flatMap((span) => {
    const [drawn, ...forms] = [undefined, ...FORMS].map((form) => {
      const flow: Flow = { text: "", places: [] };
      append(flow, screen, span, form);
      return flow;
    });
    return forms.filter(({ text }) => evenAsDrawn || text !== drawn?.text).flatMap((flow) => matchesIn(flow, pattern));
  });
}

/** Between any two characters a full line may end. */
function breakable(text: string): string {
  const characters = [...plainForm(text).trim().replace(/\s+/g, " ")];
  return characters.map((character) => (character === " " ? "\\s" : RegExp.escape(character))).join(`${BREAK}?`);
}

/**
 * Finds what `findText` does not: text that differs in Unicode normalisation, or that a program broke across rows.
 * It may find too much, so it serves only to doubt an absence.
 */
export function findTextLoosely(screen: Screen, area: Area, text: string | RegExp, ignoreCase = false): Area[] {
  const literalFlags = ignoreCase ? "i" : "";
  const [source, flags] =
    typeof text === "string" ? [RegExp.escape(plainForm(text) || text), literalFlags] : [text.source, text.flags];
  const isRespelled = typeof text === "string" && plainForm(text) !== text;
  const renormalised = inOtherForms(screen, area, new RegExp(`(?:${source})${WHOLE_LETTER}`, flags), isRespelled);
  if (renormalised.length) return renormalised;
  const columns = columnsOf(screen, area).filter((column) => column.length > 1);
  const across = (joint: string, pattern: RegExp) =>
    columns
      .flatMap((column) => matchesIn(columnFlow(screen, column, joint), pattern))
      .filter((found) => found.length > 1);
  if (typeof text === "string") return across(BREAK, new RegExp(breakable(text), flags));
  return hasWildcard(text) || /^\^|\$$/.test(source) ? [] : [...across(" ", text), ...across("", text)];
}
