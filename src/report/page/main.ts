import type { PageData, PageSection } from "./data.ts";
import { detailView } from "./detail.ts";
import { arrowKeys, badge, h, inSeconds, markCurrent } from "./dom.ts";

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
const pane = h("div", {});
const grids = h("nav", { "aria-label": "Scenarios" });

function gridView({ label, columns, rows }: PageSection): HTMLElement {
  const body = rows.map(({ name, results }) => {
    const cells = results.map((result, index) => {
      const facts = result && data.receipts[result.receipt];
      if (!result || !facts) return h("td", {});
      const { status, durationMs } = result.record;
      const title = [columns[index], label].filter(Boolean).join(", ");
      const button = h(
        "button",
        { "aria-label": `${name} on ${title}: ${status}`, title: inSeconds(durationMs), "data-status": status },
        badge(status),
      );
      button.addEventListener("click", () => {
        markCurrent(grids, button);
        pane.replaceChildren(detailView(title, result, facts));
      });
      return h("td", {}, button);
    });
    const words = [name, ...results.map((result) => result?.record.status.replace("-", " "))].join(" ").toLowerCase();
    return h("tr", { "data-words": words }, h("th", { scope: "row" }, name), ...cells);
  });
  const head = h("tr", {}, ...["Scenario", ...columns].map((title) => h("th", { scope: "col" }, title)));
  return h(
    "div",
    { class: "card" },
    h("table", {}, label && h("caption", {}, label), h("thead", {}, head), h("tbody", {}, ...body)),
  );
}

function verdictsView({ head, rows }: PageData["verdicts"]): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  const table = h(
    "table",
    { class: "verdicts" },
    h("thead", {}, row("th", head)),
    h("tbody", {}, ...rows.map((cells) => row("td", cells))),
  );
  return h("div", { class: "card" }, table);
}

const filter = h("input", {
  type: "search",
  placeholder: "Filter by name or status",
  "aria-label": "Filter scenarios",
});
filter.addEventListener("input", () => {
  for (const row of grids.querySelectorAll<HTMLElement>("[data-words]"))
    row.hidden = !row.dataset.words?.includes(filter.value.trim().toLowerCase());
});

const theme = h("button", { class: "theme" }, "Light / dark");
theme.addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});

grids.append(filter, ...data.sections.map(gridView));
arrowKeys(grids);
document.body.append(
  h("header", {}, h("h1", {}, data.title), badge(data.status), h("span", { class: "muted" }, data.totals), theme),
  h(
    "main",
    {},
    h(
      "div",
      { class: "overview" },
      data.notes.length > 0 && h("pre", { class: `message ${data.status}` }, data.notes.join("\n")),
      data.verdicts.rows.length > 0 && verdictsView(data.verdicts),
    ),
    grids,
    pane,
  ),
);
(
  grids.querySelector<HTMLElement>("[data-status=error], [data-status=failed]") ?? grids.querySelector("button")
)?.click();
