// One function's changes as a unified diff. One more instruction renumbers every value after it, so lines are first
// aligned without their values' names, and then compared under the renaming that the alignment implies.
import { diffArrays } from "diff";

const context = 3;
const local = /"[^"]*"|%[-\w$.]+|^[-\w$.]+(?=:$)/g;
// Past this, the search for the shortest diff takes too long, and the whole text counts as replaced.
const options = { maxEditLength: 4000 };

interface Run {
  readonly sign: " " | "-" | "+";
  readonly count: number;
}

function runsOf(before: readonly string[], after: readonly string[]): Run[] {
  const changes = diffArrays([...before], [...after], options);
  const whole: Run[] = [
    { sign: "-", count: before.length },
    { sign: "+", count: after.length },
  ];
  return changes?.map(({ added, removed, count }) => ({ sign: added ? "+" : removed ? "-" : " ", count })) ?? whole;
}

/** Calls `visit` for each line of the diff, with the index that each side has come to. */
function walk(runs: readonly Run[], visit: (sign: Run["sign"], before: number, after: number) => void): void {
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

function withoutRenumbering(before: readonly string[], after: readonly string[]): Run[] {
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
  return runsOf(
    withLocals(before, (name) => (own.has(name) ? (names.get(name) ?? `${name} (gone)`) : undefined)),
    withLocals(after, (name) => (ownAfter.has(name) ? name : undefined)),
  );
}

export function textDiff(first: readonly string[], second: readonly string[]): string {
  const [before, after] = [first, second].map((lines) => lines.map((line) => line.replace(/ +; preds = .*/, ""))) as [
    string[],
    string[],
  ];
  const lenient = withoutRenumbering(before, after);
  const runs = lenient.some(({ sign }) => sign !== " ") ? lenient : runsOf(first, second);
  const lines: { sign: string; text: string; from: number; to: number }[] = [];
  const sides = runs === lenient ? { before, after } : { before: first, after: second };
  walk(runs, (sign, from, to) =>
    lines.push({ sign, from, to, text: sign === "-" ? sides.before[from]! : sides.after[to]! }),
  );

  const hunks: (typeof lines)[] = [];
  let wasShown = false;
  for (const [index, line] of lines.entries()) {
    const isShown = lines.slice(Math.max(0, index - context), index + context + 1).some(({ sign }) => sign !== " ");
    if (isShown && !wasShown) hunks.push([]);
    if (isShown) hunks.at(-1)!.push(line);
    wasShown = isShown;
  }
  return hunks
    .flatMap((hunk) => {
      const without = (other: string): number => hunk.filter(({ sign }) => sign !== other).length;
      const head = `@@ -${hunk[0]!.from + 1},${without("+")} +${hunk[0]!.to + 1},${without("-")} @@`;
      return [head, ...hunk.map(({ sign, text }) => sign + text)];
    })
    .join("\n");
}
