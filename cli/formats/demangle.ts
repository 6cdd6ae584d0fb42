// Turns the Itanium names of overloaded OpenCL C functions back into signatures. C++ names are left as they are.

// prettier-ignore
const scalars: Record<string, string> = {
  v: "void", b: "bool", c: "char", a: "signed char", h: "uchar", s: "short", t: "ushort", i: "int", j: "uint",
  l: "long", m: "ulong", x: "long long", y: "unsigned long long", f: "float", d: "double", z: "...", Dh: "half",
  DF16_: "_Float16",
};
// Other numbers mean different things on different targets.
const addressSpaces: Record<string, string> = { AS1: "__global", AS3: "__local" };
const qualifierWords: Record<string, string> = { r: "restrict", V: "volatile", K: "const" };
// Substitutions make a signature grow with the square of the name's length.
const longestName = 1024;

/** `sin` for `_Z3sinDv4_f`, and an unmangled name itself. */
export function familyOf(name: string): string {
  return splitName(name)?.family ?? name;
}

export function isMangled(name: string): boolean {
  return splitName(name) !== undefined;
}

/** `sin(float4)` for `_Z3sinDv4_f`, or the name itself if it cannot be read. */
export function demangle(name: string): string {
  const parts = name.length <= longestName ? splitName(name) : undefined;
  if (!parts) return name;
  // LLVM adds a suffix such as `.12` to tell internal functions of one name apart.
  const [, encoded = "", suffix = ""] = /^([^.]*)(.*)$/s.exec(parts.rest) ?? [];
  const parameters = new ParameterReader(encoded).readAll();
  return parameters ? `${parts.family}(${encoded === "v" ? "" : parameters.join(", ")})${suffix}` : name;
}

function splitName(name: string): { family: string; rest: string } | undefined {
  const match = /^_ZL?([1-9]\d*)/.exec(name);
  if (!match) return undefined;
  const end = match[0].length + Number(match[1]);
  return end < name.length ? { family: name.slice(match[0].length, end), rest: name.slice(end) } : undefined;
}

interface Type {
  readonly text: string;
  readonly qualified?: boolean;
}

class ParameterReader {
  #rest: string;
  /** Every type so far that is not a scalar, for `S_`, `S0_` and so on to refer to. */
  readonly #seen: Type[] = [];

  constructor(encoded: string) {
    this.#rest = encoded;
  }

  readAll(): string[] | undefined {
    const types: string[] = [];
    do {
      const type = this.#type();
      if (!type) return undefined;
      types.push(type.text);
    } while (this.#rest);
    return types;
  }

  #type(): Type | undefined {
    const scalar = this.#take(/^(Dh|DF16_|[a-qs-z])/);
    if (scalar) return scalars[scalar] ? { text: scalars[scalar] } : undefined;
    const earlier = this.#take(/^S([0-9A-Z]*)_/);
    if (earlier !== undefined) return this.#seen[earlier ? parseInt(earlier, 36) + 1 : 0];
    const width = this.#take(/^Dv(\d+)_/);
    if (width) return this.#wrap(({ text }) => text + width);
    if (this.#take(/^(U7_Atomic)/)) return this.#wrap(({ text }) => `atomic_${text}`);
    if (this.#take(/^(P)/)) {
      return this.#wrap(({ text, qualified }) => {
        // In OpenCL every pointee has an address space. Clang does not write space 0, yet counts it as a type.
        if (!qualified) this.#seen.push({ text, qualified: true });
        return `${text}*`;
      });
    }
    const words = this.#qualifiers();
    if (words) return this.#wrap(({ text }) => (text.endsWith("*") ? `${text} ${words}` : `${words} ${text}`), true);
    const name = this.#name();
    return name ? this.#remember({ text: name.replace(/^ocl_(.*)/, "$1_t") }) : undefined;
  }

  #wrap(spell: (inner: Type) => string, qualified = false): Type | undefined {
    const inner = this.#type();
    return inner && this.#remember({ text: spell(inner), qualified });
  }

  #remember(type: Type): Type {
    this.#seen.push(type);
    return type;
  }

  #qualifiers(): string {
    const words: string[] = [];
    if (this.#take(/^(U)(?=\d+(AS|CL))/)) {
      const space = this.#name() ?? "";
      words.push(addressSpaces[space] ?? space.replace(/^CL/, "__").replace(/^AS(.*)/, "addrspace($1)"));
    }
    for (const letter of [...this.#take(/^(r?V?K?)/)!].reverse()) words.push(qualifierWords[letter]!);
    return words.join(" ");
  }

  #name(): string | undefined {
    const length = Number(this.#take(/^([1-9]\d*)/));
    if (!(length <= this.#rest.length)) return undefined;
    const name = this.#rest.slice(0, length);
    this.#rest = this.#rest.slice(length);
    return name;
  }

  #take(pattern: RegExp): string | undefined {
    const match = pattern.exec(this.#rest);
    if (match) this.#rest = this.#rest.slice(match[0].length);
    return match?.[1];
  }
}
