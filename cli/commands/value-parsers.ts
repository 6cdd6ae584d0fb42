// Turns the text after a flag into the value that the API takes, for each kind of option.
import { InvalidArgumentError } from "commander";
import type { Policy } from "../index.ts";
import type { ValueKind } from "../options/option.ts";
import { policyNames } from "../options/table.ts";
import { bytesOf } from "../support/size.ts";
import { suggestion } from "../support/suggest.ts";

/** `earlier` is the value so far of a flag that is repeated. */
type Parser = (text: string, earlier: never) => unknown;

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function policy(text: string): Policy {
  const name = policyNames.find((each) => each === text);
  if (name) return name;
  if (/^\s*(__attribute__|\[\[)[^\n\\]*$/.test(text)) return { attributes: text };
  throw new InvalidArgumentError(`unknown policy${suggestion(text, [...policyNames, "__attribute__((...))"])}`);
}

function pairOf(text: string, pattern = /^([^=]+)=(.*)$/s): [name: string, value: string] {
  const [, name, value] = pattern.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("expected NAME=VALUE");
  return [name, value!];
}

/** The parser of a repeated NAME=VALUE, in which the last value of a name wins. */
function assignments(pattern?: RegExp): Parser {
  return (text, earlier?: Record<string, string>) => ({ ...earlier, ...Object.fromEntries([pairOf(text, pattern)]) });
}

function properties(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [name, value] = pairOf(text);
  return { ...earlier, [name]: repeated(value, Object.hasOwn(earlier, name) ? earlier[name] : []) };
}

function number(pattern: RegExp, expected: string): Parser {
  return (text) => {
    if (!pattern.test(text)) throw new InvalidArgumentError(`expected ${expected}`);
    return Number(text);
  };
}

function bytes(text: string): number {
  const size = bytesOf(text);
  if (size === undefined) throw new InvalidArgumentError("expected a size such as 512M or 8G, or 0");
  return size;
}

const count = number(/^[1-9]\d{0,5}$/, "a whole number from 1");

/** A kind that is missing here is taken as it is written. */
export const valueParsers: Partial<Record<Extract<ValueKind, string>, Parser>> = {
  texts: repeated,
  names: repeated,
  findings: repeated,
  count,
  seconds: count,
  whole: number(/^\d{1,12}$/, "a whole number"),
  bytes,
  policy,
  variables: assignments(/^(\w+)=(.*)$/s),
  // CMake's own -D may give a type, as in NAME:BOOL=ON.
  cmakeVariables: assignments(/^([^=]+?)(?::[A-Z]+)?=(.*)$/s),
  tools: assignments(),
  properties,
};
