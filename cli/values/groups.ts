// Deals jobs into the groups that are compiled together. A group depends only on its own members, so an edit that
// reaches one leaves the others cached.
import { group } from "d3-array";
import type { Job } from "./job.ts";

/** Starting the tools costs as much as compiling a few dozen builtins, so small families share a group. */
function groupOf({ signature: { family, ruleName, rule, memory } }: Job): string {
  if (ruleName.startsWith("convert")) return /^.*?convert_[a-z]+/.exec(family)![0];
  if (memory) return ruleName;
  if (rule.returns === "mask") return "comparisons";
  return /^(half|native|fast)_/.exec(family)?.[0].concat("*") ?? family;
}

/** By a name for people, each group's jobs. */
export function groupsOf(jobs: readonly Job[]): Map<string, Job[]> {
  return group(jobs, groupOf);
}
