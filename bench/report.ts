// The benchmark's results, as Markdown tables and as a chart.
import { median } from "./measure.ts";

/** Seconds for the same work, by clcforge and by its peer. */
export interface Race {
  readonly work: string;
  readonly ours: readonly number[];
  readonly peer: readonly number[];
  /** Leave it out of the chart: its peer is not upstream's build, or it is one of many alike. */
  readonly minor?: boolean;
}

export interface Figure {
  readonly what: string;
  readonly value: string;
}

export type Result = Race | Figure;

const rounded = (value: number): string => String(Number(value.toPrecision(value < 1 ? 2 : 3)));
const speedUp = ({ ours, peer }: Race): number => median(peer) / median(ours);

function spread(samples: readonly number[]): string {
  const range = samples.length > 1 ? ` (${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))})` : "";
  return rounded(median(samples)) + range;
}

export function line(result: Result): string {
  const cells =
    "what" in result
      ? [result.what, result.value]
      : [result.work, spread(result.peer), spread(result.ours), result.ours.length, `${rounded(speedUp(result))}×`];
  return `| ${cells.join(" | ")} |\n`;
}

export function tables(results: readonly Result[]): string {
  const races = results.filter((result) => "work" in result).map(line);
  const figures = results.filter((result) => "what" in result).map(line);
  return [
    "| Work | Peer, s | clcforge, s | Runs | Speed-up |\n|---|--:|--:|--:|--:|\n" + races.join(""),
    "| Figure | Value |\n|---|--:|\n" + figures.join(""),
  ].join("\n");
}

/** Bars on a logarithmic axis that starts at 1×. */
export function chart(results: readonly Result[]): string {
  const races = results.filter((result) => "work" in result).filter(({ minor }) => !minor);
  const [left, width, top, step] = [370, 330, 40, 26];
  const bottom = top + races.length * step;
  const x = (ratio: number): number => Math.round(left + (Math.log10(Math.max(ratio, 1)) / 3) * width);
  const text = (at: number, y: number, anchor: string, content: string): string =>
    `<text x="${at}" y="${y}" text-anchor="${anchor}">${content}</text>`;
  const grid = [1, 10, 100, 1000].map(
    (tick) =>
      `<path d="M${x(tick)} ${top}V${bottom}" stroke="#d0d7de"/>${text(x(tick), bottom + 18, "middle", `${tick}×`)}`,
  );
  const bars = races.map((race, index) => {
    const [y, end] = [top + index * step + 17, x(speedUp(race))];
    const bar = `<rect x="${left}" y="${y - 13}" width="${end - left}" height="17" fill="#2f6fb0"/>`;
    return (
      text(left - 10, y, "end", race.work.replaceAll("`", "")) +
      bar +
      text(end + 6, y, "start", `${rounded(speedUp(race))}×`)
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="${bottom + 32}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<g font-weight="bold">${text(380, 22, "middle", "Times faster than libclc's CMake + Ninja, at -j2")}</g>`,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
