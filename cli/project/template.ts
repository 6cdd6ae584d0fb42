// `{name}` in a description's strings. Variables are filled in here; references wait for the plan.
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";

export type Variables = Readonly<Record<string, string | number>>;

const placeholder = /\{\{([A-Za-z_]\w*(?::[^{}]*)?)\}\}|\{([A-Za-z_]\w*)(?::([^{}]+))?\}/g;
const references = ["src", "config", "input", "output", "depfile", "alias"];
const deepestNesting = 16;
const mostExpansion = 32768;

export function fillVariables(template: string, variables: Variables): string {
  // Variables that each name the next several times would otherwise take any time and memory.
  let room = mostExpansion;
  const fill = (text: string, depth: number): string => {
    if ((room -= text.length) < 0)
      throw new InputError(`the variables in '${template}' expand to more than ${mostExpansion} characters`);
    if (!text.includes("{")) return text;
    if (depth > deepestNesting) throw new InputError(`the variables in '${text}' form a cycle`);
    return text.replace(placeholder, (whole, escaped?: string, name?: string, argument?: string) => {
      if (name === "identifier" && argument) return fill(`{${argument}}`, depth + 1).replace(/\W/g, "_");
      if (escaped !== undefined || argument !== undefined || references.includes(name!)) return whole;
      if (Object.hasOwn(variables, name!)) return fill(String(variables[name!]), depth + 1);
      throw new InputError(`unknown variable '${name}' in '${text}'${suggestion(name!, Object.keys(variables))}`);
    });
  };
  return fill(template, 0);
}

/** Fills every string in a value, but no key. */
export function fillEverywhere<T>(value: T, variables: Variables): T {
  if (typeof value === "string") return fillVariables(value, variables) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => fillEverywhere(item, variables)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillEverywhere(item, variables)])) as T;
}

/** The last pass over a string: resolves what `fillVariables` left, and turns `{{x}}` into `{x}`. */
export function fillReferences(text: string, resolve: (name: string, argument?: string) => string): string {
  return text.replace(placeholder, (_, escaped?: string, name?: string, argument?: string) =>
    escaped === undefined ? resolve(name!, argument) : `{${escaped}}`,
  );
}

/** The names in the references of one kind, such as `clc` for `{layer:clc}`, in all strings of a value. */
export function referencesIn(value: unknown, kind: string): string[] {
  if (typeof value === "object" && value !== null)
    return Object.values(value).flatMap((each) => referencesIn(each, kind));
  if (typeof value !== "string") return [];
  return [...value.matchAll(placeholder)].flatMap(([, , name, argument]) => (name === kind && argument) || []);
}

/** The template that gives this text. */
export function escapeBraces(text: string): string {
  return text.replace(/\{[A-Za-z_]\w*(:[^{}]+)?\}/g, "{$&}");
}
