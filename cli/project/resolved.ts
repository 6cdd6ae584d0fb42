// A project as one description that extends nothing. It keeps every condition, so it builds the same under any options.
import { notSettings } from "./library.ts";
import { isListEdit } from "./list-edit.ts";
import { isObject, merge } from "./merge.ts";
import type { Project } from "./project.ts";
import { type ConditionalPatch, type Description, descriptionVersion, type TargetPatch } from "./schema.ts";
import type { Target } from "./targets.ts";

type Clause = NonNullable<ConditionalPatch["when"]>[number];
type Table = Record<string, unknown>;

/** The order of their keys means nothing. */
const unordered = ["flags", "checks", "sources", "inliningMacro", "variables"];

const isTable = (value: unknown): value is Table => isObject(value) && !isListEdit(value);
const isEmpty = (table: object): boolean => Object.keys(table).length === 0;

/** What of a patch may go before these clauses, and what must follow them. */
function split(patch: Table, clauses: readonly Table[]): [Table, Table] {
  const [before, after]: [Table, Table] = [{}, {}];
  for (const [key, value] of Object.entries(patch).filter(([name]) => !(name in notSettings))) {
    const rivals = clauses.map((clause) => clause[key]).filter((rival) => rival !== undefined);
    if (rivals.length === 0) before[key] = value;
    else if (unordered.includes(key) && isTable(value) && rivals.every(isTable)) {
      const [first, last] = split(value, rivals);
      if (!isEmpty(first)) before[key] = first;
      if (!isEmpty(last)) after[key] = last;
    } else after[key] = value;
  }
  return [before, after];
}

/** What stays conditional of `everyTarget` goes to `shared`, since only there may a removal match nothing. */
function resolvedTarget(
  { name, shortNames, alsoNamed, listed, variables, patches }: Target,
  shared: Clause[],
): TargetPatch {
  let settings: unknown = {};
  const [own, last]: [Clause[], Clause[]] = [[], []];
  for (const { key, value } of patches) {
    const [before, after] = split(value, [...own, ...last]);
    settings = merge(settings, { ...before, ...(value.variables && { variables: value.variables }) });
    (key[0] === "everyTarget" ? last : own).push(
      ...(isEmpty(after) ? [] : [{ if: {}, ...after }]),
      ...(value.when ?? []),
    );
  }
  shared.push(
    ...last.map((clause) => ({ ...clause, if: { ...clause.if, variables: { name, ...clause.if.variables } } })),
  );
  return {
    ...(shortNames.length > 0 && { shortNames: [...shortNames] }),
    ...(alsoNamed.length > 0 && { alsoNamed: [...alsoNamed] }),
    ...(!listed && { listed }),
    ...(merge(settings, isEmpty(variables) ? {} : { variables }) as TargetPatch),
    ...(own.length > 0 && { when: own }),
  };
}

export function resolvedDescription({ descriptions, release, llvm, targets }: Project): Description {
  const files = descriptions.map(({ data }) => data);
  const joined = (tables: readonly unknown[]): Table | undefined => {
    const all = tables.reduce((sum: unknown, table) => merge(sum, table ?? {}), {}) as Table;
    return isEmpty(all) ? undefined : all;
  };
  const layouts = Object.assign({}, ...files.map(({ install }) => install?.layouts)) as Table;
  const accept = files.flatMap((file) => file.accept ?? []);
  const when: Clause[] = [];
  const resolved = targets.map((target) => [target.name, resolvedTarget(target, when)] as const);
  return {
    version: descriptionVersion,
    name: files.at(-1)!.name,
    release,
    cmake: joined(files.map(({ cmake }) => cmake)),
    accept: accept.length > 0 ? accept : undefined,
    llvm: joined([llvm]),
    install: joined([
      ...files.map(({ install }) => install?.headers && { headers: install.headers }),
      isEmpty(layouts) ? {} : { layouts },
    ]),
    targets: Object.fromEntries(resolved),
    ...(when.length > 0 && { everyTarget: { when } }),
  };
}
