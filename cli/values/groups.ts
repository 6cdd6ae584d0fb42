// Deals jobs into the groups that are compiled together. A group depends only on its own members, so an edit that
// reaches one leaves the others cached.
import { group } from "d3-array";
import type { Signature } from "./rules/signature.ts";

interface Grouped {
  readonly signature: Signature;
}

/** Starting the tools costs as much as compiling a few dozen builtins, so small families share a group. */
function groupOf({ signature: { family, ruleName, rule, memory } }: Grouped): string {
  if (ruleName.startsWith("convert")) return /^.*?convert_[a-z]+/.exec(family)![0];
  if (memory) return ruleName;
  if (rule.shape) return { atomic: "atomics", copy: family, workItem: "work-item functions" }[rule.shape];
  if (rule.spells) return `${rule.spells[0]}*`;
  if (rule.returns === "mask") return "comparisons";
  return /^(half|native|fast)_/.exec(family)?.[0].concat("*") ?? family;
}

/** By a name for people, each group's jobs. */
export function groupsOf<T extends Grouped>(jobs: readonly T[]): Map<string, T[]> {
  return group(jobs, groupOf);
}
