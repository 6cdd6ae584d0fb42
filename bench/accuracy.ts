// `npm run accuracy` writes docs/reference/accuracy.md: the bundled library's worst errors, beside libclc's.
import { writeFileSync } from "node:fs";
import type { SignatureResult, TestResult } from "../cli/index.ts";
import { releaseArgs } from "../test/support/upstream.ts";
import { builtLibrary, jsonOf, repeated } from "./measure.ts";

const samples = 1_000_000;
const types = ["half", "float", "double"];
const shapes = ["T", "T, T", "T, int", "T, __global T*"];
const signaturesOf = (name: string, type: string): string[] =>
  shapes.map((shape) => `${name}(${shape.replaceAll("T", type)})`);

async function tested(
  library: readonly string[],
  filters: readonly string[],
  count: number,
): Promise<SignatureResult[]> {
  const result = await jsonOf<TestResult>([
    "test",
    ...library,
    "--samples",
    String(count),
    ...repeated("--filter", filters),
  ]);
  return [...result.libraries[0]!.signatures];
}

const find = (results: readonly SignatureResult[], name: string, type: string): SignatureResult | undefined =>
  results.find(({ signature }) => signaturesOf(name, type).includes(signature));

function errorText(result: SignatureResult | undefined): string {
  if (!result?.worst || result.verdict === "delegated" || result.worst.bound === null) return "";
  const errors = [result.worst, ...result.faults].map(({ error }) => error ?? Infinity);
  const worst = Math.max(...errors);
  const text = worst < 10 ? worst.toFixed(2) : Math.round(worst).toLocaleString("en");
  if (result.verdict !== "fail") return text;
  return `**${worst > result.worst.bound && worst < 1e6 ? text : "wrong"}**`;
}

const bundled = [...releaseArgs(22, "--bundled"), "-t", "spirv64"];
// Apart from its description, the library is held to the specification's own bounds.
const specified = await tested(
  releaseArgs(22, await builtLibrary(bundled)),
  types.flatMap((type) => signaturesOf("*", type)),
  1,
);
const inexact = specified.filter(
  ({ family, worst }) =>
    worst?.unit === "ulp" && worst.bound !== 0 && !/^(half_|fast_)|^(length|distance)$/.test(family),
);
const names = [...new Set(inexact.map(({ family }) => family))];
const ours = await tested(
  bundled,
  inexact.map(({ signature }) => signature),
  samples,
);
const libclc = await tested(
  releaseArgs(22, await builtLibrary([...releaseArgs(23), "-t", "spirv64"])),
  inexact.map(({ signature }) => signature),
  samples,
);

const cellsOf = (name: string, type: string): string[] => [
  String(find(specified, name, type)?.worst?.bound ?? "none"),
  errorText(find(ours, name, type)),
  errorText(find(libclc, name, type)),
];
const rows = [
  ["Builtin", ...types.flatMap((type) => [`\`${type}\` bound`, "ours", "libclc"])],
  ["---", ...types.flatMap(() => ["--:", "--:", "--:"])],
  ...names.map((name) => [`\`${name}\``, ...types.flatMap((type) => cellsOf(name, type))]),
];

writeFileSync(
  "docs/reference/accuracy.md",
  `<!-- \`npm run accuracy\` writes this page. -->

# Accuracy of the bundled library

This table has the worst error that \`clcforge test\` finds in each math builtin that may be inexact. It compares the
[bundled library](../guides/bundled-library.md) with libclc 23, as clcforge mends it. Both are built for the target \`spirv64\`.
Errors are in *ulp*, the distance between neighbouring numbers of the type. The *bound* is the most that OpenCL allows.

Each figure is the worst in [any arithmetic that a device may have](../guides/values.md#arithmetic-that-a-device-may-have), over
the edge cases and ${samples.toLocaleString("en")} random inputs. The errors on a GPU with a fused multiply-add are smaller, and
[Performance](../performance.md) shows them for every float.

A **bold** entry fails the test. **wrong** stands for a result that is far off, or is the wrong infinity, zero or NaN. An
empty cell means that the library lacks the builtin, or leaves it to the device. OpenCL sets no bound for \`lgamma\`, so the
table leaves out libclc's. Our figure covers only positive arguments; for negative ones the error can be far larger.

${rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}
`,
);
