// What a change does to the builtins that it touches, as a table for a pull request.
import { groups } from "d3-array";
import type { BenchResult, Time } from "./bench-results.ts";
import type { SignatureResult, TestedLibrary } from "./results.ts";
import { mishapOf, ratioText, secondsText, verdictText } from "./wording.ts";

export interface ChangedBuiltin {
  /** Overloads with the same key share a row. */
  readonly key: string;
  readonly before?: SignatureResult;
  readonly after?: SignatureResult;
  readonly instructions: readonly [before: number | undefined, after: number | undefined];
}

const plain = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~$#@!]/g, "\\$&");

/** A bar would end the cell even here, and a run of backticks would end the span. */
function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const padding = text.includes("`") ? " " : "";
  return fence + padding + text.replace(/\s+/g, " ").replaceAll("|", "\\|") + padding + fence;
}

const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

function valuesCell(result: SignatureResult | undefined): string {
  if (!result) return "absent";
  return plain(verdictText(result)) + (result.wrong > 0 ? `, ${result.wrong.toLocaleString("en")} wrong` : "");
}

const timeCell = (time: Time | undefined): string =>
  time?.seconds === undefined ? "" : `${secondsText(time.seconds)} ±${Math.round(100 * time.spread!)}%`;

/** A call that shows a reviewer each bug that is gone. */
function mendedCalls(changed: readonly ChangedBuiltin[]): string {
  const mostShown = 10;
  const calls = groups(changed, ({ key }) => key).flatMap(([, overloads]) => {
    const fault = overloads.find(({ before, after }) => before?.faults[0] && after?.verdict === "pass")?.before!
      .faults[0];
    return fault
      ? `- ${code(fault.call)}: ${plain(mishapOf(fault) ?? `got ${fault.got}, wanted ${fault.wanted}`)}\n`
      : [];
  });
  return calls.length > 0
    ? `\nBefore the change, these calls were wrong:\n\n${calls.slice(0, mostShown).join("")}`
    : "";
}

export function markdownSummary(
  subject: string,
  library: TestedLibrary,
  changed: readonly ChangedBuiltin[],
  times: BenchResult | undefined,
): string {
  const heading = `### ${code(subject)} against ${code(library.against!.name)}\n\n`;
  if (changed.length === 0) return `${heading}No builtin that was tested differs between the two.\n`;
  const rows = groups(changed, ({ key }) => key).map(([, overloads]) => {
    const { before, after, instructions } = overloads[0]!;
    const { signature } = (after ?? before)!;
    const timing = times?.timings.find((each) => each.signature === signature);
    const failing = (side: "before" | "after"): number =>
      overloads.filter((each) => each[side]?.verdict === "fail").length;
    return row([
      code(signature),
      valuesCell(before),
      valuesCell(after),
      `${failing("before")} → ${failing("after")} of ${overloads.length}`,
      instructions.map((count) => count ?? "none").join(" → "),
      timeCell(timing?.other),
      timeCell(timing),
      timing?.ratio === undefined
        ? ""
        : timing.change === "same"
          ? "same"
          : `${ratioText(timing.ratio)}×, ${timing.change}`,
    ]);
  });
  const columns = [
    "Builtin",
    "Values before",
    "Values after",
    "Failing overloads",
    "Instructions",
    "Time before",
    "Time after",
    "Speed",
  ];
  const method = `Errors, sizes and times are those of the overload that is named. "Failing overloads" also counts its vectors and other variants. ${times ? `Times are for one call on ${plain(times.place.device)}.` : "Nothing was timed."}`;
  return `${heading}${[row(columns), row(columns.map(() => "---")), ...rows].join("\n")}\n\n${method}\n${mendedCalls(changed)}`;
}
