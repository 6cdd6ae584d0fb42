// The frame of a plot: a legend above, a caption below, and a drawing that is as wide as the room for it.
import { element } from "./element.ts";

export const colours = { own: "var(--own)", other: "var(--other)", wrong: "var(--bad)", bound: "var(--text)" };

export const plotStyle = { fontSize: "13px", fontFamily: "inherit", overflow: "visible" };

/** A legend's entry: the class that draws its sign, and its text. */
export type Key = readonly [sign: "own" | "other" | "wrong" | "stretch" | "bound", text: string];

export function figure(keys: readonly Key[], caption: string, draw: (width: number) => Element): HTMLElement {
  const drawing = element("div", { className: "drawing" });
  let drawnWidth = 0;
  // It draws in the next frame, since an observer must not resize what it observes.
  new ResizeObserver(() =>
    requestAnimationFrame(() => {
      const width = drawing.clientWidth;
      if (width === 0 || width === drawnWidth) return;
      drawnWidth = width;
      drawing.replaceChildren(draw(width));
    }),
  ).observe(drawing);
  const entries = keys.map(([sign, text]) => element("li", {}, element("i", { className: sign }), text));
  return element(
    "figure",
    {},
    element("ul", { className: "legend" }, ...entries),
    drawing,
    element("figcaption", { className: "quiet" }, caption),
  );
}
