// Where `--incremental` cuts a library's exports into pieces. It follows from the objects alone, so not from the history
// of edits, and an edit seldom moves a cut.
//
// The exports stand in link order. A run that is too heavy is cut in two, and so on. A piece gets its own copy of the
// private code that it reaches, so a cut is made only where little that the inliner leaves would lie on both sides.
import memoize from "memoize";
import type { Definition } from "../../formats/outline.ts";
import { digestOf } from "../../support/digest.ts";
import type { Parts, Placed } from "./reach.ts";

export interface Cut {
  readonly exports: readonly Placed[];
  /** A guess of opt's work, in instructions. */
  readonly weight: number;
}

/** Each function counts as this many instructions more than it has, for opt's fixed work on it. */
const overhead = 12;
/** A source that weighs less than this is never cut up, since opt takes under a second for it. */
const heaviest = 2 ** 15;
/** A light library is still cut into this many pieces if it can be, so that every core has one. */
const fewest = 4;
/** A function with more instructions than this is taken to stay, since the inliner seldom takes one. */
const longestInlined = 400;
/** The share by which the copies of private code may make the library larger. */
const shareCopied = 0.045;

interface Item {
  readonly placed: Placed;
  /**
   * Estimated work for opt, in instructions: this export and everything that it calls. A callee that is not inlined counts
   * only for the first export that uses it.
   */
  readonly weight: number;
  /** The private definitions that this export reaches, and that are still there after inlining. */
  readonly staying: readonly Placed[];
}

function isInlined({ inlining, instructions }: Definition): boolean {
  return inlining ? inlining === "always" : instructions > 0 && instructions <= longestInlined;
}

/**
 * For each definition, the instructions that a second copy adds to the library. That is 0 if inlining removes the copy, and
 * Infinity if there must be only one.
 */
function copyCosts({ own, layers }: Parts): Map<Placed, number> {
  const sets = [own, ...layers.values()];
  const costs = new Map<Placed, number>();
  for (const set of sets) {
    for (const placed of [...set.objects.values()].flat()) {
      const { name, isExport, instructions } = placed.definition;
      // An export of the library's own stays one: its copies give way in the last link.
      if (isExport && set === own) continue;
      if (sets.some(({ unique }) => unique.has(isExport ? name : placed))) costs.set(placed, Infinity);
      else if (!isInlined(placed.definition)) costs.set(placed, instructions + overhead);
    }
  }
  return costs;
}

function itemsOf(list: readonly Placed[], { own, layers }: Parts, costs: ReadonlyMap<Placed, number>): Item[] {
  const sets = [own, ...layers.values()];
  const counted = new Set<Placed>();
  return list.map((placed) => {
    const reached = new Set([placed]);
    let weight = 0;
    for (const each of reached) {
      const { definition, locals, names } = each;
      if (!counted.has(each)) weight += definition.instructions + overhead;
      if (!isInlined(definition)) counted.add(each);
      for (const local of locals) reached.add(local);
      for (const name of names) for (const set of sets) for (const owner of set.definitionsOf(name)) reached.add(owner);
    }
    return { placed, weight, staying: [...reached].filter((each) => costs.has(each)) };
  });
}

/** For each item, the instructions that would be copied if the library were cut just before it. */
function copiesAt(items: readonly Item[], costs: ReadonlyMap<Placed, number>): number[] {
  const spans = new Map<Placed, [first: number, last: number]>();
  for (const [index, { staying }] of items.entries())
    for (const placed of staying) spans.set(placed, [spans.get(placed)?.[0] ?? index, index]);
  const steps = new Array<number>(items.length + 1).fill(0);
  for (const [placed, [first, last]] of spans) {
    // More than any cut allows, and yet exact in a sum.
    const cost = Math.min(costs.get(placed)!, 2 ** 32);
    steps[first + 1]! += cost;
    steps[last + 1]! -= cost;
  }
  let copied = 0;
  return steps.map((step) => (copied += step));
}

/** Picks among equally good cuts, so that a small change in weight picks the same. */
const rankOf = memoize((placed: Placed): string => digestOf(placed.definition.name), { cache: new WeakMap() });

export function cutsOf(parts: Parts): Cut[] {
  const costs = copyCosts(parts);
  const exports = [...parts.own.objects.values()].flat().filter(({ definition }) => definition.isExport);
  const all = itemsOf(exports, parts, costs);
  const weightOf = (items: readonly Item[]): number => items.reduce((sum, { weight }) => sum + weight, 0);
  const limit = Math.min(heaviest, 2 ** Math.floor(Math.log2(weightOf(all) / fewest)));

  const weights = new Map<string, number>();
  for (const { placed, weight } of all) weights.set(placed.object, (weights.get(placed.object) ?? 0) + weight);
  const mayCutBefore = (placed: Placed, previous: Placed | undefined): boolean =>
    previous !== undefined && (previous.object !== placed.object || weights.get(placed.object)! > heaviest);

  /** `budget` is how much its cuts may copy. */
  const cut = (items: readonly Item[], budget: number): Cut[] => {
    const weight = weightOf(items);
    const whole = [{ exports: items.map(({ placed }) => placed), weight }];
    if (weight <= limit) return whole;
    const copies = copiesAt(items, costs);
    let before = 0;
    const places = items.flatMap(({ placed, weight: own }, index) => {
      const smaller = Math.min(before, weight - before);
      before += own;
      const isFit = copies[index]! <= (1.8 * budget * smaller) / weight && smaller >= limit / 4;
      return isFit && mayCutBefore(placed, items[index - 1]?.placed) ? { index, placed, smaller } : [];
    });
    if (places.length === 0) return whole;
    const best = places.reduce((most, { smaller }) => Math.max(most, smaller), 0);
    const even = places.filter(({ smaller }) => smaller >= best * 0.7);
    const between = even.filter(({ index, placed }) => items[index - 1]!.placed.object !== placed.object);
    const { index } = (between.length > 0 ? between : even).reduce((a, b) =>
      rankOf(a.placed) < rankOf(b.placed) ? a : b,
    );
    return [items.slice(0, index), items.slice(index)].flatMap((side) =>
      cut(side, ((budget - copies[index]!) * weightOf(side)) / weight),
    );
  };
  return cut(all, weightOf(all) * shareCopied);
}

/** A definition of which there must be one copy, and that several sources reach. */
export function sharedState(parts: Parts): Placed | undefined {
  const costs = copyCosts(parts);
  const users = new Map<Placed, string>();
  for (const { placed, staying } of itemsOf([...parts.own.objects.values()].flat(), parts, costs)) {
    for (const each of staying.filter((one) => costs.get(one) === Infinity)) {
      if ((users.get(each) ?? placed.object) !== placed.object) return each;
      users.set(each, placed.object);
    }
  }
  return undefined;
}
