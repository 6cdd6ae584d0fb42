// The check step of a build: `check VALIDATOR REQUEST LIBRARY REPORT`, as cli/plan/checks.ts plans it.
import { readFileSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { acceptOptions, nameOf, shortNamesOf } from "../checks/acceptance.ts";
import type { Expectations, Finding } from "../checks/expectations.ts";
import { sourceName, withSources } from "../checks/origins.ts";
import { describeFindings } from "../checks/report.ts";
import { unvalidated, validate } from "../checks/validators.ts";
import { judge, weigh, type Weighing } from "../checks/verdict.ts";
import { readLibrary } from "../formats/library.ts";

interface CheckRequest extends Weighing {
  /** The library's name under the output folder. */
  name: string;
  expected: Expectations;
  sources: { source: string; object: string }[];
  /** An earlier step has run LLVM's verifier on this code. */
  isVerified?: boolean;
}

/** A cache hit shows its warnings again. */
export async function check([validator, requestFile, file, report]: readonly string[]): Promise<void> {
  const request = JSON.parse(readFileSync(requestFile!, "utf8")) as CheckRequest;
  const { name, expected, sources, isVerified } = request;
  const library = readLibrary(readFileSync(file!), name);
  // The validator was chosen for the expected format, and a command step may give another.
  const fits = (library.format === "spirv") === (expected.format === "spirv");
  const validation = isVerified
    ? []
    : fits
      ? validate(library, file!, { tool: validator || undefined, nested: true })
      : unvalidated("its last step gave another format than was planned", "run 'clcforge verify'");
  // Lets the validator start.
  await setImmediate();
  const verdict = judge(library, expected);
  const findings = [...(await validation), ...traced(verdict.findings, sources)];
  const onlyWarns = ({ known, check }: Finding): boolean => known || check === "unvalidated";
  const { errors, warnings, accepted } = weigh(
    findings.filter((finding) => !onlyWarns(finding)),
    [...findings.filter(onlyWarns), ...verdict.dropped, ...verdict.warnings],
    request,
  );
  for (const [label, some] of Object.entries({ error: errors, warning: warnings, accepted }))
    for (const line of describeFindings(name, some, errors.length === 0)) console.error(`${label}: ${line}`);
  writeFileSync(report!, JSON.stringify({ version: 1, findings, warnings: shortNamesOf(warnings.map(nameOf)) }));
  if (errors.length === 0) return;
  console.error(`note: to deliver '${name}' all the same, pass ${acceptOptions(errors.map(nameOf))}`);
  process.exitCode = 1;
}

function traced(findings: Finding[], sources: CheckRequest["sources"]): Finding[] {
  const names = findings.flatMap(({ symbol }) => symbol ?? []);
  if (names.length === 0) return findings;
  const objects = sources.flatMap(({ source, object }) => {
    const bytes = readFileSync(object);
    // Names stand in an object as plain text, and searching for a few is far cheaper than parsing.
    const mayMatter = names.length > 20 || names.some((name) => bytes.includes(name));
    return mayMatter ? readLibrary(bytes, sourceName(source)) : [];
  });
  return withSources(findings, objects);
}
