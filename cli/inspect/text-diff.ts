// One function's changes as a unified diff. One more instruction renumbers every value after it, so lines are first
// aligned without their values' names, and then compared under the renaming that the alignment implies.
import { diffArrays, structuredPatch } from "diff";

const context = 3;
const local = /"[^"]*"|%[-\w$.]+|^[-\w$.]+(?=:$)/g;
// Past this, the search for the shortest diff takes too long, and the whole text counts as replaced.
const options = { maxEditLength: 4000 };

interface Stretch {
  readonly sign: " " | "-" | "+";
  readonly count: number;
}

function runsOf(before: readonly string[], after: readonly string[]): Stretch[] {
  const changes = diffArrays([...before], [...after], options);
  const whole: Stretch[] = [
    { sign: "-", count: before.length },
    { sign: "+", count: after.length },
  ];
  return changes?.map(({ added, removed, count }) => ({ sign: added ? "+" : removed ? "-" : " ", count })) ?? whole;
}

/** Calls `visit` for each line of the diff, with the index that each side has come to. */
function walk(runs: readonly Stretch[], visit: (sign: Stretch["sign"], before: number, after: number) => void): void {
  let [before, after] = [0, 0];
  for (const { sign, count } of runs) {
    for (let left = count; left > 0; left--)
      visit(sign, sign === "+" ? before : before++, sign === "-" ? after : after++);
  }
}

/** For each line, the value or label that it defines. In SPIR-V's listing that is the first one which is new. */
function definitionsOf(lines: readonly string[]): (string | undefined)[] {
  const seen = new Set<string>();
  return lines.map((line) => {
    const [, value, label] = /^\s*(%[-\w$.]+) =|^([-\w$.]+):$/.exec(line) ?? [];
    if (!line.startsWith("Op")) return value ?? (label && `%${label}`);
    const result = line.match(/(?<= )%\d+/g)?.find((name) => !seen.has(name));
    if (result) seen.add(result);
    return result;
  });
}

function withLocals(lines: readonly string[], spell: (name: string) => string | undefined): string[] {
  return lines.map((line) => line.replace(local, (name) => spell(/^["%]/.test(name) ? name : `%${name}`) ?? name));
}

/** Gives `before` with the names that its values have in `after`. */
function renumbered(before: readonly string[], after: readonly string[]): string[] {
  const [defined, definedAfter] = [definitionsOf(before), definitionsOf(after)];
  const [own, ownAfter] = [new Set(defined), new Set(definedAfter)];
  const blanked = (lines: readonly string[], names: typeof own): string[] =>
    withLocals(lines, (name) => (names.has(name) ? "%" : undefined));
  const names = new Map<string, string>();
  const taken = new Set<string>();
  const pair = (from: number, to: number): void => {
    const [name, partner] = [defined[from], definedAfter[to]];
    if (name === undefined || partner === undefined || names.has(name) || taken.has(partner)) return;
    names.set(name, partner);
    taken.add(partner);
  };
  let changed: Record<"-" | "+", number[]> = { "-": [], "+": [] };
  // A replaced instruction's users have not changed. The last of a run is the likeliest to be used after it.
  const pairChanged = (): void => {
    while (changed["-"].length > 0 && changed["+"].length > 0) pair(changed["-"].pop()!, changed["+"].pop()!);
    changed = { "-": [], "+": [] };
  };
  walk(runsOf(blanked(before, own), blanked(after, ownAfter)), (sign, from, to) => {
    if (sign !== " ") return void changed[sign].push(sign === "-" ? from : to);
    pairChanged();
    pair(from, to);
  });
  pairChanged();
  return withLocals(before, (name) => (own.has(name) ? (names.get(name) ?? `${name} (gone)`) : undefined));
}

/** The lines of `before` and `after`, in the hunks that are found by comparing `compared` with `comparedAfter`. */
function hunksOf(
  before: readonly string[],
  after: readonly string[],
  compared = before,
  comparedAfter = after,
): string[] {
  const [old, now] = [compared, comparedAfter].map((lines) => lines.map((line) => `${line}\n`).join(""));
  const patch = structuredPatch("", "", old!, now!, "", "", { ...options, context });
  if (!patch) {
    const head = `@@ -1,${before.length} +1,${after.length} @@`;
    return [head, ...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  }
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    const shown = [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`];
    const runs = lines.map((line) => ({ sign: line[0] as Stretch["sign"], count: 1 }));
    walk(runs, (sign, from, to) =>
      shown.push(sign + (sign === "-" ? before[oldStart - 1 + from] : after[newStart - 1 + to])),
    );
    return shown;
  });
}

export function textDiff(first: readonly string[], second: readonly string[]): string {
  const withoutPredecessors = (line: string): string => line.replace(/ +; preds = .*/, "");
  const [before, after] = [first.map(withoutPredecessors), second.map(withoutPredecessors)];
  const own = new Set(definitionsOf(after));
  const spelt = withLocals(after, (name) => (own.has(name) ? name : undefined));
  const lenient = hunksOf(before, after, renumbered(before, after), spelt);
  return (lenient.length > 0 ? lenient : hunksOf(first, second)).join("\n");
}
