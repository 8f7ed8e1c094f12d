import type { Move } from "./address.ts";
import { type Arranged, arrange, type Row } from "./arrange.ts";
import type { PageData, PageResult } from "./data.ts";
import { badge, fill, h, inSeconds, markCurrent, movedBy } from "./dom.ts";

/** The scenarios against the hosts. */
export class Grid {
  readonly element = h("div", { class: "card grid" });
  #data: PageData;
  #choose: (result: PageResult, move: Move) => void;
  #rows: Row[] = [];
  #buttons = new Map<PageResult, HTMLElement>();
  #current: PageResult | undefined;

  constructor(data: PageData, choose: (result: PageResult, move: Move) => void) {
    this.#data = data;
    this.#choose = choose;
  }

  /** As they are listed. */
  get results(): PageResult[] {
    return [...this.#buttons.keys()];
  }

  draw(filter: string, sort: string): void {
    const { sections, results } = this.#data;
    const arranged = arrange(sections, results, filter, sort);
    this.#buttons.clear();
    this.#rows = arranged.flatMap(({ groups }) => groups.flatMap(([, rows]) => rows));
    const nothing = results.length ? `No scenario matches "${filter}".` : "No scenario was run.";
    fill(
      this.element,
      ...arranged.map((section) => this.#table(section)),
      !arranged.length && h("p", { class: "empty muted", role: "status" }, nothing),
    );
    this.mark(this.#current);
  }

  mark(result: PageResult | undefined): void {
    this.#current = result;
    markCurrent(this.element, result && this.#buttons.get(result));
  }

  #table({ section: { label, columns }, groups }: Arranged): HTMLElement {
    const colspan = `${columns.length + 1}`;
    const bodies = groups.map(([group, rows]) =>
      h(
        "tbody",
        { class: group && "grouped" },
        group && h("tr", { class: "group" }, h("th", { scope: "rowgroup", colspan }, group.replaceAll(" > ", " › "))),
        ...rows.map((row) => this.#row(row)),
      ),
    );
    const head = h("tr", {}, ...[label || "Scenario", ...columns].map((title) => h("th", { scope: "col" }, title)));
    const table = h("table", { "aria-label": label || "Scenarios" }, h("thead", {}, head), ...bodies);
    table.style.setProperty("--columns", `${columns.length}`);
    return table;
  }

  #row(row: Row): HTMLElement {
    const name = h("th", { scope: "row", title: row.name }, h("span", {}, row.name));
    const [telling] = row.results.filter((result) => result?.tone === "bad").concat(row.results.filter(Boolean));
    if (telling) name.addEventListener("click", () => this.#choose(telling, "push"));
    return h("tr", {}, name, ...row.results.map((result) => h("td", {}, result && this.#button(row, result))));
  }

  #button(row: Row, result: PageResult): HTMLElement {
    const { record, host, run, word } = result;
    const label = `${record.name} on ${[host, run].filter(Boolean).join(", ")}: ${word}`;
    const attributes = { "aria-label": label, title: inSeconds(record.durationMs), "data-status": record.status };
    const button = h("button", { ...attributes, tabindex: "-1" }, badge(result));
    button.addEventListener("click", () => this.#choose(result, "push"));
    button.addEventListener("keydown", (event) => {
      const next = this.#neighbour(event, row, result);
      if (!next) return;
      event.preventDefault();
      this.#buttons.get(next)?.focus({ preventScroll: true });
      this.#choose(next, "replace");
    });
    this.#buttons.set(result, button);
    return button;
  }

  /** Up and down keep to the column, where the row has it. */
  #neighbour(event: KeyboardEvent, row: Row, result: PageResult): PageResult | undefined {
    const sideways = event.altKey ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const beside = row.results.filter(Boolean);
    if (sideways) return beside[beside.indexOf(result) + sideways];
    const { results } = this.#rows[movedBy(event, this.#rows.indexOf(row), this.#rows.length) ?? -1] ?? {};
    return results?.[row.results.indexOf(result)] ?? results?.find(Boolean);
  }
}
