import { addressOf, hashOf } from "./address.ts";
import type { PageData, PageResult, PageVerdict } from "./data.ts";
import { badge, h, reveal } from "./dom.ts";

const VERDICT_COLUMN = 2;
const ORDER = { bad: 0, doubtful: 1, good: 2, neutral: 2 };

/** A gate's verdicts, the bad ones first. Each leads to the run that it rests on. */
export class Verdicts {
  readonly element: HTMLElement;
  #rows: [HTMLElement, (PageResult | undefined)[]][] = [];

  constructor({ verdicts: { head, rows }, results }: PageData, choose: (result: PageResult) => void) {
    const used = [...head.keys()].filter((column) => rows.some(({ cells }) => cells[column]));
    const rowView = ({ cells, tone, results: indexes }: PageVerdict) => {
      const own = indexes.map((index) => results[index]);
      const [first] = own;
      const cellView = (column: number) => {
        const text = cells[column] ?? "";
        if (column === VERDICT_COLUMN) return badge({ tone, word: text });
        return column === 0 && first ? h("a", { href: hashOf(addressOf(first)) }, text) : text;
      };
      const row = h("tr", { class: first && "leads" }, ...used.map((column) => h("td", {}, cellView(column))));
      row.addEventListener("click", (event) => {
        // A reader may be selecting a detail to paste, or opening the link in a tab.
        if (!first || !getSelection()?.isCollapsed || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        choose(first);
      });
      this.#rows.push([row, own]);
      return row;
    };
    const table = h(
      "table",
      { "aria-label": "Verdicts" },
      h("thead", {}, h("tr", {}, ...used.map((column) => h("th", { scope: "col" }, head[column])))),
      h("tbody", {}, ...rows.toSorted((a, b) => ORDER[a.tone] - ORDER[b.tone]).map(rowView)),
    );
    this.element = h("div", { class: "card verdicts" }, table);
  }

  mark(result: PageResult): void {
    for (const [row, own] of this.#rows) {
      row.classList.toggle("current", own.includes(result));
      if (own.includes(result)) reveal(this.element, row);
    }
  }
}
