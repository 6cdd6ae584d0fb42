import fc from "fast-check";
import { expect, test } from "vitest";
import { cutsOf } from "../../cli/plan/incremental/cuts.ts";
import { namesOf, ObjectSet } from "../../cli/plan/incremental/reach.ts";

const defined = (name: string, instructions: number, uses: string[] = []) =>
  ({ name, linkage: "external", isExport: true, inlining: "never", instructions, uses }) as const;

interface Builtin {
  size: number;
  helper?: number;
}

/** The layer's first helper is one of which there must be one copy. */
function partsOf(sources: Builtin[][]) {
  const own = sources.map((builtins, source) => {
    const definitions = builtins.map(({ size, helper }, index) =>
      defined(`f${source}_${index}`, size, helper === undefined ? [] : [`h${helper}`]),
    );
    return [`${source}.bc`, { definitions, unique: [] }] as const;
  });
  const helpers = { definitions: Array.from({ length: 8 }, (_, index) => defined(`h${index}`, 2000)), unique: ["h0"] };
  return {
    own: new ObjectSet(new Map(own)),
    layers: new Map([["inner", new ObjectSet(new Map([["h.bc", helpers]]))]]),
  };
}

const builtin = fc.record({
  size: fc.integer({ min: 1, max: 9000 }),
  helper: fc.option(fc.nat(7), { nil: undefined }),
});
const libraries = fc.array(fc.array(builtin, { minLength: 1, maxLength: 9 }), {
  minLength: 1,
  maxLength: 30,
  size: "max",
});

test("the pieces hold each export once, share no state, and copy under 5% of the code", () => {
  let mostPieces = 0;
  const property = fc.property(libraries, (sources) => {
    const parts = partsOf(sources);
    const cuts = cutsOf(parts);
    expect(cuts.flatMap(({ exports }) => namesOf(exports))).toEqual(parts.own.exports);
    const helpers = cuts.flatMap(({ exports }) => [...new Set(exports.flatMap(({ names }) => names))]);
    expect(helpers.filter((name) => name === "h0").length).toBeLessThan(2);
    const weight = cuts.reduce((sum, cut) => sum + cut.weight, 0);
    expect((helpers.length - new Set(helpers).size) * 2000).toBeLessThan(weight * 0.05);
    mostPieces = Math.max(mostPieces, cuts.length);
  });
  fc.assert(property, { seed: 1 });
  expect(mostPieces).toBeGreaterThan(4);
});

test("an edit, or a new source, leaves nearly all pieces as they were", () => {
  const sizes = fc.sample(fc.noBias(fc.integer({ min: 100, max: 9000 })), { seed: 1, numRuns: 300 });
  const piecesOf = (list: number[]) =>
    cutsOf(partsOf(list.map((size) => [{ size }]))).map(({ exports }) => namesOf(exports).join());
  const before = piecesOf(sizes);
  const edits = [
    ...Array.from({ length: 30 }, (_, index) => sizes.with(index * 10, sizes[index * 10] + 200)),
    [...sizes, 500],
  ];
  const moved = edits.flatMap((edited) => piecesOf(edited).filter((piece) => !before.includes(piece)));
  expect(before.length).toBeGreaterThan(40);
  expect(moved.length / edits.length).toBeLessThan(1);
});
