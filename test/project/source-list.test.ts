import fc from "fast-check";
import { test } from "vitest";
import { properties } from "./source-list.properties.ts";

test.each(Object.entries(properties))("%s", (_, property) =>
  fc.assert(property as fc.IProperty<unknown>, { seed: 8, numRuns: 200 }),
);
