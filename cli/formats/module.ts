// What the bitcode and SPIR-V readers both give: a module's target and symbols, without its code.

export interface ModuleSymbol {
  readonly name: string;
  /** What its OpName says, if it has one. SPIR-V only. */
  readonly debugName?: string;
  readonly kind: "function" | "variable" | "alias";
  readonly defined: boolean;
  /** LLVM's word. SPIR-V's Export and Import are `external`, and a symbol with neither is `internal`. */
  readonly linkage: string;
  /** Whether the module could not tell it from a copy: it is constant, and its address does not matter. Bitcode only. */
  readonly copyable?: boolean;
  /** A function's own attributes in LLVM's spelling. Numeric arguments, as of `memory(...)`, are left out. */
  readonly attributes: readonly string[];
}

export interface Body {
  /** Kinds of metadata attached to the function itself, without the `!`. */
  readonly metadata: readonly string[];
  /** The functions and variables that it refers to. */
  readonly uses: ReadonlySet<ModuleSymbol>;
  /** Without labels, parameters and source lines. A variable has none. */
  readonly instructions: number;
}

export interface Module {
  readonly format: "bitcode" | "spirv";
  readonly producer: string;
  /** Of the LLVM that wrote a bitcode module, if it says. */
  readonly llvmMajor?: number;
  /** SPIR-V has none. */
  readonly triple?: string;
  readonly dataLayout?: string;
  /** Logical SPIR-V has none. */
  readonly pointerBits?: number;
  readonly spirvVersion?: string;
  readonly spirvCapabilities?: readonly string[];
  readonly spirvExtensions?: readonly string[];
  readonly symbols: readonly ModuleSymbol[];
  /** SPIR-V only. */
  readonly symbolsById?: ReadonlyMap<number, ModuleSymbol>;
  /** Reads the module flags that have an integer value. Bitcode only. */
  readonly readFlags?: () => ReadonlyMap<string, number>;
  /** Reads the code, which is most of the file: call it only for what `symbols` cannot tell. */
  readonly readBodies: () => ReadonlyMap<ModuleSymbol, Body>;
}

const unexportedLinkages = new Set(["internal", "private", "appending", "available_externally"]);

export const isExport = (symbol: ModuleSymbol): boolean => symbol.defined && !unexportedLinkages.has(symbol.linkage);

/** LLVM's code generators supply these. */
export const isIntrinsic = (symbol: ModuleSymbol): boolean => !symbol.defined && symbol.name.startsWith("llvm.");
