// The controls that narrow a table: a search of the signatures, and a menu for each choice.
import { rollup } from "d3-array";
import { element } from "./element.ts";
import { countText } from "./parts.ts";

export interface Choice<Row> {
  readonly title: string;
  readonly valueOf: (row: Row) => string | undefined;
}

export interface Filters<Row> {
  readonly controls: readonly HTMLElement[];
  readonly kept: (rows: readonly Row[]) => Row[];
  readonly setOnly: (title: string, value: string) => void;
}

function menuOf<Row>(rows: readonly Row[], { title, valueOf }: Choice<Row>): HTMLSelectElement {
  const counts = rollup(rows, ({ length }) => length, valueOf);
  const values = [...counts.keys()].filter((value) => value !== undefined);
  values.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return element(
    "select",
    { ariaLabel: title, hidden: values.length === 0 },
    element("option", { value: "" }, `${title}: any`),
    ...values.map((value) => element("option", { value }, `${value} (${countText(counts.get(value)!)})`)),
  );
}

export function filters<Row extends { readonly signature: string }>(
  rows: readonly Row[],
  choices: readonly Choice<Row>[],
  onChange: () => void,
): Filters<Row> {
  const search = element("input", { type: "search", ariaLabel: "Filter", placeholder: "Filter, such as: exp float" });
  const menus = choices.map((choice) => ({ ...choice, menu: menuOf(rows, choice) }));
  const controls = [search, ...menus.map(({ menu }) => menu)];
  for (const control of controls) control.oninput = onChange;
  return {
    controls,
    kept(all) {
      const words = search.value.toLowerCase().split(/\s+/);
      const chosen = menus.map(({ menu, valueOf }) => ({ value: menu.value, valueOf })).filter(({ value }) => value);
      return all.filter(
        (row) =>
          words.every((word) => row.signature.toLowerCase().includes(word)) &&
          chosen.every(({ value, valueOf }) => valueOf(row) === value),
      );
    },
    setOnly(wanted, value) {
      search.value = "";
      for (const { title, menu } of menus) menu.value = title === wanted ? value : "";
      onChange();
    },
  };
}
