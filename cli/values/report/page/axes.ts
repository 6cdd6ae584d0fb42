// The axes of a plot of errors. Neither inputs of both signs nor infinite errors fit a stock scale.
import type { ScaleOptions } from "@observablehq/plot";
import { extent, max, range, ticks } from "d3-array";

export interface Axis {
  /** Where a value lies on the scale. */
  readonly place: (value: number) => number;
  readonly scale: ScaleOptions;
}

export function numberText(value: number): string {
  if (!Number.isFinite(value)) return value < 0 ? "-∞" : "∞";
  const size = Math.abs(value);
  return size !== 0 && (size >= 1e5 || size < 1e-3) ? value.toExponential().replace("e+", "e") : String(value);
}

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function linearInputs(inputs: readonly number[], width: number): Axis {
  const [low = 0, high = 0] = extent(inputs);
  const margin = (high - low) / 50 || Math.abs(low) / 50 || 1;
  const domain = [low - margin, high + margin] as const;
  return {
    place: (input) => clamp(input, ...domain),
    scale: { domain, ticks: ticks(...domain, width / 130), tickFormat: numberText },
  };
}

/** The exponents of half, float and double reach this far. */
const reaches = [25, 150, 1075];

/** The powers of ten that may get a tick, the most wanted first. */
const tickExponents = [0, 300, 30, 2, -2, 6, -6, -30, 1, -1, 4, -4, 12, -12, -100];

/** Zero is in the middle. Each sign has its inputs in order of their exponents, with most room near 1, as the series do. */
export function wideInputs(inputs: readonly number[], width: number): Axis {
  const farthest = max(inputs, (input) => (input === 0 ? 0 : Math.abs(Math.log2(Math.abs(input))))) ?? 0;
  const reach = reaches.find((each) => each >= farthest && farthest > 0) ?? reaches.at(-1)!;
  const spread = (exponent: number): number => Math.asinh(clamp(exponent, -reach, reach) / 4);
  const place = (input: number): number =>
    Math.sign(input) * (0.51 + (0.49 * spread(Math.log2(Math.abs(input)))) / spread(reach));
  const labels = new Map([[0, "0"]]);
  for (const exponent of tickExponents.filter((each) => Math.abs(each) * Math.log2(10) < reach)) {
    const size = Number(`1e${exponent}`);
    if ([...labels.keys()].some((taken) => (Math.abs(taken - place(size)) * width) / 2 < 56)) continue;
    for (const input of [size, -size]) labels.set(place(input), numberText(input));
  }
  return {
    place,
    scale: { domain: [-1.01, 1.01], ticks: [...labels.keys()], tickFormat: (at: number) => labels.get(at) },
  };
}

/** Larger errors share the top row with the infinite ones, so that they do not flatten the rest. */
const largestToScale = 1e9;

/** It is linear unless the errors dwarf the bound. Its scale goes from 0 to 1, with a row above for what lies beyond. */
export function errorAxis(errors: readonly number[], bound: number): Axis & { readonly isLogarithmic: boolean } {
  const beyond = errors.filter((error) => error > largestToScale);
  const largest = Math.max(bound, ...errors.filter((error) => error <= largestToScale)) || 1;
  const isLogarithmic = largest > 20 * Math.max(1, bound);
  const decades = Math.ceil(Math.log10(largest));
  const top = isLogarithmic ? 10 ** decades : 1.1 * largest;
  const topRow = 1.1;
  const place = (error: number): number =>
    error > largestToScale ? topRow : isLogarithmic ? Math.log1p(error) / Math.log1p(top) : error / top;
  const marked = isLogarithmic ? [0, ...range(decades + 1).map((power) => 10 ** power)] : ticks(0, top, 6);
  const labels = new Map(marked.map((error) => [place(error), numberText(error)]));
  if (beyond.length > 0) labels.set(topRow, beyond.some(Number.isFinite) ? `>${numberText(largestToScale)}` : "∞");
  return {
    place,
    isLogarithmic,
    scale: {
      domain: [0, beyond.length > 0 ? topRow : 1],
      ticks: [...labels.keys()],
      tickFormat: (at: number) => labels.get(at),
    },
  };
}
