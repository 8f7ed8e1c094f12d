import { visible } from "../base/visible.ts";
import { decorationOf, OWN_COLOURS, paintOf } from "../terminal/colours.ts";
import { type Box, boxesOf, type Picture, piecesOf, type Run } from "../terminal/picture.ts";

const CELL = { width: 9, height: 18, baseline: 14 };
const MARGIN = 8;
const FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

function element(tag: string, attributes: Record<string, string | number | false | undefined>, content = ""): string {
  const given = Object.entries(attributes).filter(([, value]) => value || value === 0);
  return `<${tag}${given.map(([name, value]) => ` ${name}="${value}"`).join("")}>${content}</${tag}>`;
}

const rectangle = ({ row, rows, from, to }: Box, paint: Record<string, string | number>) =>
  element("rect", {
    x: from * CELL.width,
    y: row * CELL.height,
    width: (to - from) * CELL.width,
    height: rows * CELL.height,
    ...paint,
  });

function paper(runs: Run[], row: number): string[] {
  let to = 0;
  return runs.flatMap(({ cols, style = {} }) => {
    to += cols;
    const fill = paintOf(style).paper;
    return fill === OWN_COLOURS.bg ? [] : rectangle({ row, rows: 1, from: to - cols, to }, { fill });
  });
}

function ink(runs: Run[], row: number): string[] {
  return piecesOf(runs).flatMap(({ text, col, cols, style = {} }) => {
    if (!text.trim() && !decorationOf(style)) return [];
    const { ink: fill, opacity } = paintOf(style);
    const attributes = {
      x: col * CELL.width,
      y: row * CELL.height + CELL.baseline,
      textLength: cols * CELL.width,
      fill,
      opacity: opacity < 1 && opacity,
      "font-weight": style.bold && "bold",
      "font-style": style.italic && "italic",
      // Chromium does not take this from the root.
      "xml:space": "preserve",
      "text-decoration": decorationOf(style),
    };
    return element("text", attributes, Bun.escapeHTML(visible(text)));
  });
}

/** An image that needs nothing else, with its text as text. */
export function toSvg({ cols, rows, cursor, part = [], differing = [] }: Picture): string {
  const [width, height] = [cols * CELL.width + 2 * MARGIN, rows.length * CELL.height + 2 * MARGIN];
  const caret = cursor?.visible ? [{ row: cursor.row, rows: 1, from: cursor.col, to: cursor.col + 1 }] : [];
  const shapes = [
    element("rect", { x: -MARGIN, y: -MARGIN, width, height, rx: 6, fill: OWN_COLOURS.bg }),
    element("g", { "shape-rendering": "crispEdges" }, rows.flatMap(paper).join("")),
    ...rows.flatMap(ink),
    ...caret.map((box) => rectangle(box, { fill: OWN_COLOURS.fg, opacity: 0.45 })),
    ...part.flatMap(boxesOf).map((box) => rectangle(box, { fill: "none", stroke: "#7ab0ff", "stroke-dasharray": 4 })),
    ...boxesOf(differing).map((box) => rectangle(box, { fill: "none", stroke: "#ff4d5a", "stroke-width": 2 })),
  ];
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    width,
    height,
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    "font-family": FONT,
    "font-size": 15,
  };
  return `${element("svg", attributes, `\n${shapes.join("\n")}\n`)}\n`;
}
