// Small parts that several views share.
import type { Tile } from "./data.ts";
import { type Child, element } from "./element.ts";

const numbers = new Intl.NumberFormat("en");

export const countText = (count: number): string => numbers.format(count);

export const code = (text: string): HTMLElement => element("code", {}, text);

const tones = new Map([
  ...["pass", "better", "faster"].map((word) => [word, "good"] as const),
  ...["fail", "worse", "slower"].map((word) => [word, "bad"] as const),
]);

export const badge = (word: string, tone = tones.get(word)): HTMLElement =>
  element("span", { className: `badge ${tone ?? ""}` }, word);

export const section = (title: string, ...children: Child[]): HTMLElement =>
  element("section", { ariaLabel: title }, element("h2", {}, title), ...children);

export function heading(
  command: string,
  conditions: string,
  { name, otherName, tiles }: { name: string; otherName?: string; tiles: readonly Tile[] },
): HTMLElement {
  const tileOf = ({ figure, label, tone }: Tile): HTMLElement =>
    element("li", {}, element("strong", { className: tone ?? "" }, figure), " ", label);
  return element(
    "header",
    {},
    element("p", { className: "quiet" }, command),
    element("h1", {}, name, otherName !== undefined && element("small", {}, ` against ${otherName}`)),
    element("p", { className: "quiet" }, conditions),
    element("ul", { className: "tiles" }, ...tiles.map(tileOf)),
  );
}

const shownAtFirst = 12;

/** A list that shows its first items, and the rest on request. */
export function shortList<Item>(items: readonly Item[], lineOf: (item: Item, position: number) => Node): HTMLElement {
  const list = element("div", { className: "card list" }, ...items.slice(0, shownAtFirst).map(lineOf));
  if (items.length <= shownAtFirst) return list;
  const more = element("button", { className: "link more" }, `Show all ${countText(items.length)}`);
  more.onclick = () => {
    more.remove();
    items.slice(shownAtFirst).forEach((item, index) => list.append(lineOf(item, shownAtFirst + index)));
  };
  list.append(more);
  return list;
}
