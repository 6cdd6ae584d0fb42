import { expect } from "vitest";
import type { Definition } from "./ir.ts";

const shown = {
  always: "alwaysinline",
  never: "noinline",
  default: "",
  clspv: "noinline marked",
  "__attribute__((cold))": "cold",
};

export const policies = Object.keys(shown) as (keyof typeof shown)[];

/** Every one of these functions shows the policy, and no other. */
export function expectPolicy(functions: Definition[], policy: keyof typeof shown) {
  const traits = functions.map(({ attributes, isMarked }) =>
    [...(attributes.match(/\b(alwaysinline|noinline|cold)\b/g) ?? []), ...(isMarked ? ["marked"] : [])].join(" "),
  );
  expect(new Set(traits)).toEqual(new Set([shown[policy]]));
}
