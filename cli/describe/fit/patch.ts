// The least that a description must say to turn one set of settings into another.
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../project/merge.ts";
import { listEditBetween } from "../flags.ts";

type Table = Record<string, unknown>;

/** These lists of a command cannot be edited. */
const givenWhole = ["run", "inputs"];

function listPatch(written: readonly unknown[], filled: readonly unknown[], wanted: readonly unknown[]): unknown {
  const asWritten = (item: unknown): unknown =>
    written[filled.findIndex((each) => isDeepStrictEqual(each, item))] ?? item;
  const start = wanted.findIndex((item) => filled.some((each) => isDeepStrictEqual(each, item)));
  const { remove, add } = listEditBetween(filled, wanted.slice(Math.max(start, 0)));
  const parts = Object.entries({ prepend: wanted.slice(0, Math.max(start, 0)), remove, add }).filter(
    ([, items]) => items.length > 0,
  );
  // A list that the description lacks may still come to be inherited.
  if (remove.length === filled.length && filled.length > 0) return wanted.map(asWritten);
  return Object.fromEntries(parts.map(([key, items]) => [key, items.map(asWritten)]));
}

/** `filled` is `written` with its variables filled in, as they are in `wanted`. Undefined if nothing differs. */
export function patchBetween(written: unknown, filled: unknown, wanted: unknown): unknown {
  if (isDeepStrictEqual(filled, wanted)) return undefined;
  if (wanted === undefined) return null;
  if (Array.isArray(wanted) && Array.isArray(filled)) return listPatch(written as unknown[], filled, wanted);
  if (!isObject(wanted) || !isObject(filled)) return wanted;
  const changes = Object.keys({ ...filled, ...wanted }).flatMap((key) => {
    const isWhole = givenWhole.includes(key) && !isDeepStrictEqual(filled[key], wanted[key]);
    const patch = isWhole ? (wanted[key] ?? []) : patchBetween((written as Table)[key], filled[key], wanted[key]);
    return patch === undefined ? [] : [[key, key === "stdout" ? Boolean(patch) : patch] as const];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

/** Takes out of the patches what all of them say alike, down to this depth, and returns it. */
export function takeShared(patches: readonly Table[], depth: number): Table {
  const shared: Table = {};
  for (const [key, value] of Object.entries(patches[0] ?? {})) {
    const values = patches.map((patch) => patch[key]);
    if (values.every((each) => isDeepStrictEqual(each, value))) {
      shared[key] = value;
      for (const patch of patches) delete patch[key];
    } else if (depth > 1 && values.every(isObject)) {
      const inner = takeShared(values, depth - 1);
      if (Object.keys(inner).length > 0) shared[key] = inner;
      for (const patch of patches) if (Object.keys(patch[key] as Table).length === 0) delete patch[key];
    }
  }
  return shared;
}
