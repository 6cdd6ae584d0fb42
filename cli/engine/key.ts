// The facts that an action's result depends on. Its key is their digest, and a rebuild's reason is their difference.
import { type Digest, digestOf } from "../support/digest.ts";
import type { Action, Graph } from "./action.ts";

/** By what they are about: a file's path, or a name in angle brackets. */
export type Facts = Readonly<Record<string, string>>;

/** Raise it when an earlier release may have cached a wrong result, here or on a server. */
const keyFormat = "2";

const commandLine = "<the command line>";

export function factsOf(action: Action, digestOfInput: (path: string) => Digest, runner = ""): Facts {
  const { tool, args, resolvedArgs = args, env, outputs, stdout, includes } = action;
  const facts: Record<string, string> = {
    "<the runner>": keyFormat + runner,
    [`<${tool.name}>`]: tool.fingerprint,
    [commandLine]: digestOf(JSON.stringify([resolvedArgs, outputs, stdout, includes])),
  };
  if (env) facts["<the environment>"] = digestOf(JSON.stringify(env));
  for (const path of action.inputs) facts[path] = digestOfInput(path);
  return facts;
}

export function keyOf(facts: Facts): Digest {
  return digestOf(JSON.stringify(facts));
}

const namesShown = 3;
const wordsShown = 6;

/** Which words one command line has that the other lacks. */
export function wordChanges(before: readonly string[], now: readonly string[]): string | undefined {
  if (before.join("\0") === now.join("\0")) return undefined;
  const only = (label: string, own: readonly string[], other: readonly string[]): string[] => {
    const rest = [...other];
    const words = own.filter((word) => !rest.includes(word) || !rest.splice(rest.indexOf(word), 1));
    const more = words.length > wordsShown ? ` and ${words.length - wordsShown} more` : "";
    return words.length > 0 ? [`${label} ${words.slice(0, wordsShown).join(" ")}${more}`] : [];
  };
  return (
    [...only("added", now, before), ...only("removed", before, now)].join("; ") || "the same flags in another order"
  );
}

/** A user does not know the files that pass from one action to the next, so those are named by what made them. */
function fileInWords(path: string, { producers, texts }: Graph): string {
  const producer = producers.get(path);
  if (producer) return `the result of ${producer.kind}${producer.subject ? ` '${producer.subject}'` : ""}`;
  if (texts.has(path)) return "a list of inputs or flags";
  return /^(out|text)\//.test(path) ? "an earlier input" : `'${path}'`;
}

/** `ofFlags` says how the command line changed, if that is known. */
export function difference(before: Facts, now: Facts, graph: Graph, ofFlags?: string): string | undefined {
  const changes = [...new Set([...Object.keys(now), ...Object.keys(before)])].flatMap((name) => {
    const subject = name.startsWith("<") ? name.slice(1, -1) : fileInWords(name, graph);
    if (before[name] === now[name]) return [];
    if (name === commandLine && ofFlags) return `${subject} changed (${ofFlags})`;
    return `${subject} ${before[name] === undefined ? "is new" : now[name] === undefined ? "is gone" : "changed"}`;
  });
  const more = changes.length > namesShown ? `, and ${changes.length - namesShown} more` : "";
  return changes.length > 0 ? changes.slice(0, namesShown).join(", ") + more : undefined;
}
