// Groups the failing signatures that seem to share a cause, so that a report has one finding for each bug.
import { group, least, sum } from "d3-array";
import { familyOf } from "../../formats/demangle.ts";
import { scalarName } from "../../opencl/types.ts";
import { leadingType, type Signature } from "../rules/signature.ts";
import type { Example, Fault, SignatureResult, ValueFinding } from "./results.ts";
import { bySeverity } from "./severity.ts";

export interface Tested {
  readonly signature: Signature;
  readonly result: SignatureResult;
}

/** What is known of the library's code. Functions are told apart by identity. */
export interface Code<Part> {
  /** A builtin's own function and then all that it calls, the nearest first. */
  partsOf(symbol: string): readonly Part[];
  /** The symbols of the builtins that reach a function. */
  usersOf(part: Part): readonly string[];
  nameOf(part: Part): string;
  sourceOf(part: Part): string | undefined;
}

const mostExamples = 5;
const mostSources = 3;

const elementOf = ({ signature }: Tested): string => scalarName(leadingType(signature));

/** A kind of fault, and the traits without which there is none of that kind. */
const symptomOf = ({ kind, traits = [] }: Fault): string => [kind, ...traits].join(" ");

/** The overloads of one builtin for one type: its widths and its address spaces. */
export function overloadsKey({ ruleName, rounding, arguments: operands, results }: Signature): string {
  return [ruleName, rounding, ...[...operands, ...results].map(({ type }) => scalarName(type))].join(" ");
}

interface Cluster {
  readonly members: readonly Tested[];
  /** The plainest member. */
  readonly lead: Tested;
  readonly kinds: ReadonlySet<string>;
}

function clusterOf(members: readonly Tested[]): Cluster {
  const lead = least(members, ({ signature }) =>
    sum([...signature.arguments, ...signature.results], ({ type }) => type.lanes),
  )!;
  return { members, lead, kinds: new Set(members.flatMap(({ result }) => result.faults.map(({ kind }) => kind))) };
}

class Causes<Part> {
  readonly #code: Code<Part>;
  readonly #bySymbol: ReadonlyMap<string, Tested>;

  constructor(tested: readonly Tested[], code: Code<Part>) {
    this.#code = code;
    this.#bySymbol = new Map(tested.map((each) => [each.signature.symbol, each]));
  }

  /** The functions of a builtin that no right builtin of its type uses. One that was not tested may be right. */
  suspectsOf(failing: Tested): Part[] {
    const isAccused = (symbol: string): boolean => {
      const user = this.#bySymbol.get(symbol);
      return user !== undefined && (user.result.verdict !== "pass" || elementOf(user) !== elementOf(failing));
    };
    return this.#code.partsOf(failing.signature.symbol).filter((part) => this.#code.usersOf(part).every(isAccused));
  }

  /** The failing builtins that a builtin calls. */
  calledBy({ signature }: Tested): Tested[] {
    const called = this.#code.partsOf(signature.symbol).slice(1);
    return called
      .flatMap((part) => this.#bySymbol.get(this.#code.nameOf(part)) ?? [])
      .filter(({ result }) => result.faults.length > 0);
  }

  /** A function that bears the builtin's name is likelier than another suspect, and a deeper one than its wrapper. */
  sourcesOf(failing: Tested): string[] {
    const { symbol, ruleName } = failing.signature;
    const bearsName = new RegExp(`(?<![a-z])${ruleName.replace(/_sat$/, "").replace(/\W/g, ".")}(?![a-z])`);
    const named = this.#code.partsOf(symbol).filter((part) => bearsName.test(familyOf(this.#code.nameOf(part))));
    const parts = [...named.toReversed(), ...this.suspectsOf(failing), ...this.#code.partsOf(symbol).slice(0, 1)];
    return [...new Set(parts.flatMap((part) => this.#code.sourceOf(part) ?? []))];
  }
}

/** Clusters that have a mark in common are one bug. */
function marksOf<Part>(
  cluster: Cluster,
  clusters: ReadonlyMap<Tested, Cluster>,
  causes: Causes<Part>,
  numberOf: (part: Part) => number,
): unknown[] {
  const { lead, kinds } = cluster;
  const { ruleName, memory } = lead.signature;
  const worst = cluster.members.map(({ result }) => result.faults[0]!).sort(bySeverity)[0]!;
  const allKinds = [...kinds].sort().join(" ");
  // One template makes all the types of these, and each type shows its mistake in a slightly other way.
  const isStamped =
    memory !== undefined || ruleName.startsWith("convert") || leadingType(lead.signature).kind !== "floating";
  const explaining = causes
    .calledBy(lead)
    .map((callee) => clusters.get(callee)!)
    .filter((other) => [...kinds].every((kind) => other.kinds.has(kind)));
  return [
    cluster,
    ...explaining,
    `${ruleName} ${isStamped ? symptomOf(worst) : allKinds}`,
    ...(worst.kind === "link" ? [worst.signal] : []),
    ...causes.suspectsOf(lead).map((part) => `${numberOf(part)} ${allKinds}`),
  ];
}

/** Gives the groups of items that are joined, directly or through others, by a mark that two have in common. */
function joinedByMarks<T>(items: readonly T[], marksOfItem: (item: T) => readonly unknown[]): T[][] {
  const marks = new Map(items.map((item) => [item, marksOfItem(item)]));
  const bearers = group(
    [...marks].flatMap(([item, own]) => own.map((mark) => ({ item, mark }))),
    ({ mark }) => mark,
  );
  const left = new Set(items);
  return items.flatMap((first) => {
    const joined = new Set(left.has(first) ? [first] : []);
    for (const item of joined) {
      left.delete(item);
      for (const mark of marks.get(item)!) for (const bearer of bearers.get(mark)!) joined.add(bearer.item);
    }
    return joined.size > 0 ? [[...joined]] : [];
  });
}

/** A scalar shows a fault more plainly than a vector, and a builtin more plainly than one that only calls it. */
function examplesOf(
  clusters: readonly Cluster[],
  isCaller: (tested: Tested) => boolean,
): (Fault & { tested: Tested })[] {
  const candidates = clusters.flatMap(({ members, lead }) =>
    members.flatMap((tested) =>
      tested.result.faults.map((fault) => ({
        ...fault,
        tested,
        rank: Number(tested !== lead) + 2 * Number(isCaller(lead)),
      })),
    ),
  );
  const best = [...group(candidates, symptomOf).values()].map(
    (alike) => alike.sort((a, b) => a.rank - b.rank || bySeverity(a, b))[0]!,
  );
  const isNew = (fault: Fault): boolean =>
    !best.some(
      (other) =>
        other.kind === fault.kind &&
        (other.traits?.length ?? 0) < (fault.traits?.length ?? 0) &&
        2 * (other.error ?? Infinity) >= (fault.error ?? Infinity),
    );
  return best.filter(isNew).sort(bySeverity).slice(0, mostExamples);
}

/** `commandFor` gives the command that makes a call. */
export function findingsOf<Part>(
  tested: readonly Tested[],
  readCode: () => Code<Part>,
  commandFor: (call: string) => string,
): ValueFinding[] {
  const failing = tested.filter(({ result }) => result.faults.length > 0);
  if (failing.length === 0) return [];
  const causes = new Causes(tested, readCode());
  const clusters = [...group(failing, ({ signature }) => overloadsKey(signature)).values()].map(clusterOf);
  const clusterByMember = new Map(
    clusters.flatMap((cluster) => cluster.members.map((member) => [member, cluster] as const)),
  );
  const numbers = new Map<Part, number>();
  const numberOf = (part: Part): number => numbers.get(part) ?? (numbers.set(part, numbers.size), numbers.size - 1);

  const findings = joinedByMarks(clusters, (cluster) => marksOf(cluster, clusterByMember, causes, numberOf)).map(
    (own): ValueFinding => {
      const members = own.flatMap((cluster) => cluster.members);
      const shown = examplesOf(own, (lead) => causes.calledBy(lead).some((callee) => members.includes(callee)));
      const examples = shown.map(({ tested: { result }, ...fault }): Example => ({
        ...result.faults.find(({ text }) => text === fault.text)!,
        signature: result.signature,
        judged: result.judged,
        command: commandFor(fault.call),
      }));
      return {
        kind: examples[0]!.kind,
        examples,
        signatures: members.map(({ result }) => result.signature),
        wrong: sum(members, ({ result }) => result.wrong),
        judged: sum(members, ({ result }) => result.judged),
        sources: causes.sourcesOf(shown[0]!.tested).slice(0, mostSources),
        failsConformance: members.some(({ result }) => result.faults.some((fault) => fault.failsConformance)),
      };
    },
  );
  return findings.sort((a, b) => bySeverity(a.examples[0]!, b.examples[0]!));
}
