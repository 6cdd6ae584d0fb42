// A table that can be sorted and filtered. It shows one page of rows, so that a whole library stays quick and short.
import { type Child, element } from "./element.ts";
import { type Choice, filters } from "./filters.ts";
import { countText } from "./parts.ts";

export interface Column<Row> {
  readonly title: string;
  /** What to sort by. Rows that have nothing come last in both directions. */
  readonly key: (row: Row) => string | number | undefined;
  readonly cell: (row: Row) => Child;
  /** Numbers are set to the right, and the largest come first. */
  readonly isNumeric?: boolean;
}

export interface TableOptions<Row> {
  readonly rows: readonly Row[];
  /** Those after the signature, which is always the first. */
  readonly columns: readonly Column<Row>[];
  readonly choices: readonly Choice<Row>[];
  /** What a row shows when it is opened. */
  readonly detailOf?: (row: Row) => Node;
  readonly opened?: Row;
  /** What stands between the filters and the table, for the rows on the page. */
  readonly overviewOf?: (rows: readonly Row[]) => Node;
}

export interface Table {
  readonly element: HTMLElement;
  /** Clears the filters, and sets one choice. */
  readonly showOnly: (title: string, value: string) => void;
}

const rowsOnPage = 25;

/** It puts float2 before float16. */
const collator = new Intl.Collator("en", { numeric: true });

function sorted<Row>(rows: readonly Row[], { key }: Column<Row>, direction: number): Row[] {
  return rows.toSorted((first, second) => {
    const [a, b] = [key(first), key(second)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return direction * (typeof a === "string" ? collator.compare(a, String(b)) : Number(a > +b) - Number(a < +b));
  });
}

export function table<Row extends { readonly signature: string }>(options: TableOptions<Row>): Table {
  const { rows, choices, detailOf, overviewOf } = options;
  const opened = new Set(options.opened && [options.opened]);
  const signatureColumn: Column<Row> = {
    title: "Signature",
    key: (row) => row.signature,
    cell: (row) => row.signature,
  };
  const columns = [signatureColumn, ...options.columns];
  let [ordered, start] = [rows, 0];

  const filter = filters(rows, choices, () => showFrom(0));
  const headers = columns.map(headerOf);
  const body = element("tbody", {});
  const overview = element("div", {});
  const status = element("span", { role: "status", className: "quiet" });
  const previous = element("button", { onclick: () => showFrom(start - rowsOnPage) }, "Previous");
  const next = element("button", { onclick: () => showFrom(start + rowsOnPage) }, "Next");

  function headerOf(column: Column<Row>): HTMLElement {
    const header = element("th", { scope: "col", className: column.isNumeric ? "numeric" : "" });
    const sort = (): void => {
      const isDescending = header.ariaSort ? header.ariaSort === "ascending" : column.isNumeric;
      for (const each of headers) each.ariaSort = null;
      header.ariaSort = isDescending ? "descending" : "ascending";
      ordered = sorted(rows, column, isDescending ? -1 : 1);
      showFrom(0);
    };
    header.append(element("button", { onclick: sort }, column.title));
    return header;
  }

  function linesOf(row: Row): HTMLElement[] {
    const name = element(detailOf ? "button" : "span", {}, row.signature);
    const cells = options.columns.map(({ cell, isNumeric }) =>
      element("td", { className: isNumeric ? "numeric" : "" }, cell(row)),
    );
    const line = element("tr", {}, element("th", { scope: "row" }, name), ...cells);
    if (!detailOf) return [line];
    const holder = element("td", { colSpan: columns.length });
    const detail = element("tr", { className: "detail" }, holder);
    const showDetail = (): void => {
      name.ariaExpanded = String(opened.has(row));
      detail.hidden = !opened.has(row);
      holder.replaceChildren(...(opened.has(row) ? [detailOf(row)] : []));
    };
    line.className = "opens";
    line.onclick = () => {
      if (!opened.delete(row)) opened.add(row);
      showDetail();
    };
    showDetail();
    return [line, detail];
  }

  function showFrom(first: number): void {
    const kept = filter.kept(ordered);
    const shown = kept.slice(first, first + rowsOnPage);
    start = first;
    body.replaceChildren(...shown.flatMap(linesOf));
    overview.replaceChildren(overviewOf?.(shown) ?? "");
    status.textContent =
      kept.length === 0
        ? "Nothing matches"
        : `${countText(first + 1)} to ${countText(first + shown.length)} of ${countText(kept.length)}`;
    previous.disabled = first === 0;
    next.disabled = first + rowsOnPage >= kept.length;
  }

  showFrom(0);
  const pager = element("div", { className: "pager" }, status, previous, next);
  const grid = element("table", {}, element("thead", {}, element("tr", {}, ...headers)), body);
  return {
    element: element(
      "div",
      {},
      element("div", { className: "controls" }, ...filter.controls, pager),
      overview,
      element("div", { className: "card scrolls" }, grid),
    ),
    showOnly: filter.setOnly,
  };
}
