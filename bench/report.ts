// The benchmark's results, as Markdown tables and as a chart.
import { median, type Times } from "./measure.ts";

/** The times of the same work, by clcforge and by its peer. */
export interface Race {
  readonly work: string;
  readonly ours: readonly Times[];
  readonly peer: readonly Times[];
  /** Seconds. */
  readonly limit?: number;
  readonly criticalPath?: number;
  /** Leave it out of the chart: its peer is not upstream's build, or it is one of many alike. */
  readonly minor?: boolean;
}

export interface Figure {
  readonly what: string;
  readonly value: string;
}

export type Result = Race | Figure;

const rounded = (value: number): string => String(Number(value.toPrecision(value < 1 ? 2 : 3)));
const wall = (runs: readonly Times[]): number[] => runs.map(({ seconds }) => seconds);
const cpu = (runs: readonly Times[]): string => rounded(median(runs.map(({ cpuSeconds }) => cpuSeconds)));
const speedUp = ({ ours, peer }: Race): number => median(wall(peer)) / median(wall(ours));

function spread(samples: readonly number[]): string {
  const range = samples.length > 1 ? ` (${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))})` : "";
  return rounded(median(samples)) + range;
}

function cellsOf(race: Race): string[] {
  const { work, peer, ours, limit, criticalPath } = race;
  return [
    ...[work, spread(wall(peer)), spread(wall(ours)), `${cpu(peer)} / ${cpu(ours)}`, `${rounded(speedUp(race))}×`],
    limit ? `${rounded(limit)} (${rounded(median(wall(peer)) / limit)}×)` : "",
    criticalPath ? rounded(criticalPath) : "",
  ];
}

export function line(result: Result): string {
  return `| ${("what" in result ? [result.what, result.value] : cellsOf(result)).join(" | ")} |\n`;
}

export function tables(results: readonly Result[]): string {
  const races = results.filter((result) => "work" in result).map(line);
  const figures = results.filter((result) => "what" in result).map(line);
  return [
    "| Work | Peer, s | clcforge, s | CPU of each, s | Speed-up | Limit, s | Critical path, s |\n" +
      "|---|--:|--:|--:|--:|--:|--:|\n" +
      races.join(""),
    "| Figure | Value |\n|---|--:|\n" + figures.join(""),
  ].join("\n");
}

/** Bars on a logarithmic axis that starts at 1×. */
export function chart(results: readonly Result[]): string {
  const races = results.filter((result) => "work" in result).filter(({ minor }) => !minor);
  const [left, width, top, step] = [440, 330, 40, 26];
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
    `<svg xmlns="http://www.w3.org/2000/svg" width="830" height="${bottom + 32}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<g font-weight="bold">${text(415, 22, "middle", "Times faster than libclc's CMake + Ninja, at -j2")}</g>`,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
