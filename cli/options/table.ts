// Every option, and the commands that take it. The command line's flags, the API's schemas and the refusals of an option
// that could have no effect are all made from this table. Keep its imports light: every command loads it.
import { defaults } from "./defaults.ts";
import type { Option, Options } from "./option.ts";

function under<Group extends Options>(heading: string, group: Group): Record<keyof Group, Option> {
  const entries = Object.entries(group).map(([key, option]) => [key, { ...option, heading }]);
  return Object.fromEntries(entries) as Record<keyof Group, Option>;
}

export const policyNames = ["always", "never", "default", "clspv"] as const;
export const spirvRoutes = ["translator", "backend"] as const;
export const deviceKinds = ["cuda", "opencl", "mesa"] as const;
export const traitNames = ["unfused", "flush", "approximate"] as const;
/** The worst first. */
export const faultKinds = [
  ...(["crash", "hang", "link", "type", "overwrite", "overread"] as const),
  ...(["poison", "special", "accuracy", "subnormal", "zero"] as const),
] as const;
export const planFormats = ["json", "ninja", "compile-commands"] as const;

const json = under("Options:", {
  json: { kind: "switch", flag: "--json", help: "print the result as one JSON object", isCommandLineOnly: true },
});

const cache = under("Options:", {
  cacheDir: {
    kind: "text",
    flag: "--cache-dir <dir>",
    help: "the cache's folder (or CLCFORGE_CACHE_DIR; default: ~/.cache/clcforge)",
  },
});

const callbacks = {
  signal: { kind: "signal" },
  onEvent: { kind: "function" },
} satisfies Options;

const common = { ...cache, ...json, ...callbacks };

const project = under("The project:", {
  source: { kind: "text", decides: "build" },
  bundled: { kind: "switch", flag: "--bundled", help: "take the bundled library as the source", decides: "build" },
  config: {
    kind: "text",
    flag: "--config <file>",
    help: "take the tree's description from this file, not from its clcforge.json",
    decides: "build",
  },
  release: {
    kind: "textOrNumber",
    flag: "--release <name>",
    help: "treat the tree as this release of libclc, such as 19",
    decides: "build",
  },
  cmakeVariables: {
    kind: "cmakeVariables",
    flag: "-D, --define <name=value>",
    help: "set a variable of the tree's CMake; implies --from-cmake",
    decides: "build",
  },
  fromCmake: {
    kind: "switch",
    flag: "--from-cmake",
    help: "ask the tree's own CMake what to build, even if the tree is a known release",
    decides: "build",
  },
  strict: { kind: "switch", flag: "--strict", help: "make every warning an error" },
  accept: {
    kind: "findings",
    flag: "--accept <finding>",
    help: "go on despite this finding, such as unresolved:foo; may be repeated",
  },
});

const result = under("The result:", {
  targets: {
    kind: "texts",
    flag: "-t, --target <name>",
    help: "a target, or several separated by , or ; (default: all); may be repeated",
    decides: "build",
  },
  inlining: {
    kind: "policy",
    flag: "--inlining <policy>",
    help: "the builtins' inlining: always, never, default, clspv, or __attribute__((...))",
    decides: "build",
  },
  spirvRoute: {
    kind: spirvRoutes,
    flag: "--spirv-route <route>",
    help: "write SPIR-V with the translator llvm-spirv, or with LLVM's own back end",
    decides: "build",
  },
  asPublished: {
    kind: "switch",
    flag: "--as-published",
    help: "leave known defects unmended, and give upstream's exact library",
    decides: "build",
  },
  runtimeSubnormal: {
    kind: "switch",
    flag: "--runtime-subnormal",
    help: "leave the choice of subnormal support to the final link",
    decides: "build",
  },
  variables: {
    kind: "variables",
    flag: "--set <name=value>",
    help: "set a variable of the description",
    decides: "build",
  },
  clangArgs: {
    kind: "texts",
    flag: "--clang-arg <arg>",
    help: "add an argument to each compile; may be repeated",
    decides: "build",
  },
  optArgs: {
    kind: "texts",
    flag: "--opt-arg <arg>",
    help: "add an argument to LLVM's optimiser, opt; may be repeated",
    decides: "build",
  },
});

const tools = under("The tools:", {
  llvm: {
    kind: "textOrNumber",
    flag: "--llvm <version|prefix>",
    help: "the LLVM to use: a major version, or a folder with the tools in it or in its bin/",
    decides: "tools",
  },
  clang: { kind: "text", flag: "--clang <path>", help: "the clang to compile with", decides: "tools" },
  llvmSpirv: {
    kind: "text",
    flag: "--llvm-spirv <path>",
    help: "the SPIR-V translator; it may be newer than clang, but not older",
    decides: "tools",
  },
  tools: {
    kind: "tools",
    flag: "--tool <name=path>",
    help: "take another of LLVM's tools, such as opt, from this path",
    decides: "tools",
  },
});

/** Everything that decides which libraries are meant. */
const planning = { ...project, ...result, ...tools, ...common };

const running = under("Running:", {
  outputDir: {
    kind: "text",
    flag: "-o, --output <dir>",
    help: `the folder for the libraries (default: ${defaults.outputDir})`,
    decides: "build",
  },
  jobs: { kind: "count", flag: "-j, --jobs <n>", help: "how many tools run at once (default: the usable cores)" },
  keepGoing: {
    kind: "switch",
    flag: "-k, --keep-going",
    help: "after a failure, still build whatever does not depend on the failed step",
  },
  verbose: { kind: "switch", flag: "-v, --verbose", help: "show each command", isCommandLineOnly: true },
  explain: { kind: "switch", flag: "--explain", help: "say why each tool ran: which file or flag changed" },
  trace: {
    kind: "text",
    flag: "--trace <file>",
    help: "write a timeline for Perfetto or chrome://tracing, and say where the time went",
    isCommandLineOnly: true,
  },
  incremental: {
    kind: "switch",
    flag: "--incremental",
    help: "optimise in cached pieces, for quick rebuilds; the code may differ from upstream's",
    decides: "build",
  },
  crossCheck: {
    kind: "switch",
    flag: "--cross-check",
    help: "build again with no cache and no shortcuts, and fail if a result differs",
    decides: "build",
  },
  verify: { kind: "switch", flag: "--no-verify", help: "do not check the libraries' symbols and attributes" },
  memoryLimit: {
    kind: "bytes",
    flag: "--memory-limit <size>",
    help: "the most address space that one tool may take, or 0 for no limit (default: 8G)",
  },
  timeLimit: {
    kind: "seconds",
    flag: "--time-limit <seconds>",
    help: `the longest that one tool may run (default: ${defaults.timeLimit})`,
  },
});

const editLoop = under("Running:", {
  watch: {
    kind: "switch",
    flag: "--watch",
    help: "stay up, and run again whenever a file changes",
    isCommandLineOnly: true,
  },
  only: {
    kind: "names",
    flag: "--only <pattern>",
    help: "build only these builtins and what they call; install refuses the result",
    decides: "build",
  },
  diff: { kind: "switch", flag: "--diff", help: "say how each library differs from the one that it replaces" },
});

const remote = under("Other machines:", {
  remoteCache: {
    kind: "text",
    flag: "--remote-cache <url>",
    help: "share results through the cache at this grpc(s):// or http(s):// address",
  },
  remoteExecutor: {
    kind: "text",
    flag: "--remote-executor <url>",
    help: "run LLVM's tools on the workers behind this grpc(s):// address",
  },
  remoteReadOnly: { kind: "switch", flag: "--remote-read-only", help: "add nothing to the remote cache" },
  remoteFallback: { kind: "switch", flag: "--remote-fallback", help: "build on this machine if the executor fails" },
  remoteJobs: {
    kind: "count",
    flag: "--remote-jobs <n>",
    help: "how many tool runs are sent to the executor at once (default: 64)",
  },
  remotePlatform: {
    kind: "properties",
    flag: "--remote-platform <name=value>",
    help: "ask for workers with this property, such as container-image",
  },
  remoteToolchain: {
    kind: "texts",
    flag: "--remote-toolchain <prefix>",
    help: "where the workers have the tools (default: the same paths as on this machine)",
  },
  remoteStampDir: {
    kind: "text",
    flag: "--remote-stamp-dir <dir>",
    help: "a folder on the workers that outlives a job, so that they need not hash the tools each time",
  },
  remoteHeaderFile: {
    kind: "text",
    flag: "--remote-header-file <file>",
    help: "a file of 'Name: value' headers to send with each request (or CLCFORGE_REMOTE_HEADERS)",
  },
  remoteCa: { kind: "text", flag: "--remote-ca <file>", help: "the certificate authorities to trust" },
  remoteCert: { kind: "text", flag: "--remote-cert <file>", help: "this client's certificate" },
  remoteKey: { kind: "text", flag: "--remote-key <file>", help: "this client's private key" },
  remoteTimeout: {
    kind: "seconds",
    flag: "--remote-timeout <seconds>",
    help: "the longest that one request may take (default: 30)",
  },
});

export const buildOptions = { ...editLoop, ...running, ...remote, ...planning };

const installing = under("Installing:", {
  prefix: { kind: "text", flag: "--prefix <dir>", help: "where to install; required", isRequired: true },
  datadir: {
    kind: "text",
    flag: "--datadir <dir>",
    help: "the folder for data, absolute or under the prefix (default: share)",
  },
  includedir: {
    kind: "text",
    flag: "--includedir <dir>",
    help: "the folder for headers, absolute or under the prefix (default: include)",
  },
  destdir: { kind: "text" },
  layouts: {
    kind: "texts",
    flag: "--layout <name>",
    help: "arrange the files for this consumer (default: upstream); may be repeated",
  },
  from: {
    kind: "text",
    flag: "--from <dir>",
    help: "install this output folder of an earlier build; needs neither its tree nor its tools",
  },
});

const place = under("The values:", {
  on: {
    kind: ["host", ...deviceKinds],
    flag: "--on <place>",
    help: "run the builtins on this machine's CPU (host, the default), on a device or in Mesa",
  },
  device: {
    kind: "textOrNumber",
    flag: "--device <name>",
    help: "a device's number or a part of its name, as 'doctor' lists them",
  },
  with: {
    kind: "texts",
    flag: "--with <library>",
    help: "a further library that defines what the first one imports; may be repeated",
  },
});

const allowances = under("The values:", {
  subnormals: {
    kind: ["flush", "keep"],
    flag: "--subnormals <rule>",
    help: "whether subnormals may be flushed to zero; by default they may, unless the device claims to keep them",
  },
  arithmetic: {
    kind: "text",
    flag: "--arithmetic <traits>",
    help: `simulate only this arithmetic: ieee, or some of ${traitNames.join(",")} (default: each that the target's devices may have)`,
  },
});

const choosing = under("The values:", {
  filter: {
    kind: "texts",
    flag: "--filter <pattern>",
    help: "only this builtin or signature, where * stands for any text; may be repeated",
  },
  for: {
    kind: "text",
    flag: "--for <layout>",
    help: "only the builtins that this install layout's consumer, such as mesa, calls",
  },
  range: {
    kind: "texts",
    flag: "--range <low:high>",
    help: "keep the first argument in this range; repeat the option for the next arguments",
  },
});

const inputs = under("The values:", {
  samples: {
    kind: "whole",
    flag: "--samples <n>",
    help: "how many random inputs each scalar math function gets (default: 262144)",
  },
  seed: { kind: "whole", flag: "--seed <n>", help: "the seed of the random inputs (default: 1)" },
  exhaustive: {
    kind: "switch",
    flag: "--exhaustive",
    help: "try every input of each function that has at most 2^32 of them",
  },
});

const comparing = under("The results:", {
  against: {
    kind: "text",
    flag: "--against <library|source>",
    help: "compare with this library, or with the one built from this tree",
  },
});

const reporting = under("The results:", {
  report: { kind: "text", flag: "--report <file>", help: "write an HTML page with tables and plots" },
  markdown: {
    kind: "text",
    flag: "--markdown <file>",
    help: "write a summary for a pull request: the errors, sizes and times that differ from --against",
  },
  results: {
    kind: "text",
    flag: "--results <file>",
    help: "read the results that a folder from --kit wrote on another machine, and run nothing",
  },
});

const verdicts = under("The results:", {
  baseline: {
    kind: "text",
    flag: "--baseline <file>",
    help: "fail only on what is new or worse than in this saved output of --json",
  },
  junit: { kind: "text", flag: "--junit <file>", help: "write the verdicts as JUnit's XML" },
  failOn: {
    kind: "texts",
    flag: "--fail-on <kinds>",
    help: `the kinds of fault that fail the run, some of ${faultKinds.join(",")} (default: all)`,
  },
});

function kitFlag(conflicts: Options): Option {
  return {
    kind: "text",
    flag: "--kit <folder>",
    help: "run nothing, and write a folder that runs the builtins on another machine's device",
    heading: "The values:",
    conflicts: ["device", ...Object.keys(conflicts)],
    isCommandLineOnly: true,
  };
}

const kitOptions = {
  with: place.with,
  ...choosing,
  on: { kind: deviceKinds, isRequired: true },
  kit: { kind: "text", isRequired: true },
} satisfies Options;

const { jobs, verbose, incremental, timeLimit, memoryLimit, outputDir, verify } = running;
const calling = { ...planning, jobs, verbose, incremental, timeLimit, ...place };

export interface CommandOptions {
  readonly options: Options;
  /** Its API function takes all of `build`'s options too, so that one object serves a program's every call. */
  readonly takesBuildOptions?: true;
}

const planned = (options: Options): CommandOptions => ({ options, takesBuildOptions: true });

export const commandOptions = {
  build: { options: buildOptions },
  install: planned({ ...installing, ...running, ...remote, ...planning }),
  targets: planned({
    ...planning,
    matrix: {
      kind: "switch",
      flag: "--matrix",
      help: "print a GitHub Actions matrix, on one line",
      isCommandLineOnly: true,
    },
  }),
  describe: planned({
    ...under("Describing:", {
      output: {
        kind: "text",
        flag: "-o, --output <file>",
        help: "write the description to this file, not to standard output",
      },
      resolved: {
        kind: "switch",
        flag: "--resolved",
        help: "print the description that a build would use, with every 'extends' applied",
      },
      memoryLimit,
      timeLimit,
    }),
    ...planning,
  }),
  plan: planned({
    ...planning,
    ...under("Options:", {
      format: {
        kind: planFormats,
        flag: "--format <format>",
        help: "the kind of file to write, json by default",
        conflicts: ["json"],
        isRequired: true,
      },
      outputDir: { ...outputDir, help: `the folder in which the commands run (default: ${defaults.outputDir})` },
      verify,
    }),
  }),
  verify: planned({
    ...planning,
    ...under("Options:", {
      outputDir: { ...outputDir, help: `the folder that holds the libraries (default: ${defaults.outputDir})` },
      layouts: {
        ...installing.layouts,
        help: "check that a library's file fits the consumer of this install layout, such as mesa",
      },
    }),
  }),
  test: planned({
    watch: editLoop.watch,
    ...calling,
    verbose: { ...verbose, help: "list every signature, and show each command" },
    ...choosing,
    ...inputs,
    ...allowances,
    ...comparing,
    ...verdicts,
    ...reporting,
    kit: kitFlag({ ...comparing, ...verdicts, ...reporting, arithmetic: allowances.arithmetic }),
  }),
  kit: planned({ ...kitOptions, ...inputs, subnormals: allowances.subnormals }),
  run: planned({ ...calling, ...allowances }),
  bench: planned({
    watch: editLoop.watch,
    ...calling,
    ...choosing,
    ...comparing,
    ...reporting,
    kit: kitFlag(reporting),
  }),
  benchKit: planned({ ...kitOptions, ...comparing }),
  inspect: {
    options: {
      filter: {
        kind: "texts",
        flag: "--filter <pattern>",
        help: "list the symbols of this builtin or signature, where * stands for any text",
      },
      sizes: { kind: "switch", flag: "--sizes", help: "rank functions and builtins by their number of instructions" },
      ...json,
      ...callbacks,
      cacheDir: { kind: "text" },
    },
  },
  show: planned({
    ...under("Showing:", {
      asm: { kind: "switch", flag: "--asm", help: "print machine code in place of IR" },
      cpu: { kind: "text", flag: "--cpu <name>", help: "the processor that the machine code is for; implies --asm" },
    }),
    ...planning,
  }),
  diff: {
    options: {
      ...common,
      function: {
        kind: "name",
        flag: "--function <name>",
        help: "show the changes of this function, and of what it calls, as text",
      },
      ignoreProducer: {
        kind: "switch",
        flag: "--ignore-producer",
        help: "ignore the name and version of the compiler that wrote each library",
      },
      llvm: {
        ...tools.llvm,
        heading: undefined,
        help: "the LLVM that reads the bitcode (default: the oldest installed that can)",
      },
    },
  },
  link: {
    options: {
      ...common,
      ...under("Options:", {
        kernel: { kind: "text", isRequired: true },
        libraries: {
          kind: "texts",
          flag: "--library <file...>",
          help: "bitcode libraries and modules of constants, in any order",
          isRequired: true,
        },
        output: {
          kind: "text",
          flag: "-o, --output <file>",
          help: "the bitcode to write, or its text if the name ends in .ll",
          isRequired: true,
        },
        llvm: tools.llvm,
        clang: tools.clang,
        clangArgs: { ...result.clangArgs, help: "add an argument to the kernel's compile; may be repeated" },
        optArgs: result.optArgs,
      }),
    },
  },
  doctor: planned({
    ...planning,
    install: { kind: "switch", flag: "--install", help: "install what is missing, by apt or from conda-forge" },
  }),
  cacheStats: { options: { ...cache, ...json } },
  cachePrune: {
    options: {
      ...cache,
      ...json,
      maxSize: {
        kind: "bytes",
        flag: "--max-size <size>",
        help: "how much to keep; 0 empties the cache (default: CLCFORGE_CACHE_SIZE, or 2G)",
      },
    },
  },
  init: { options: json },
  watch: { options: { signal: callbacks.signal, onIdle: { kind: "function" } } },
} satisfies Record<string, CommandOptions>;

export type CommandName = keyof typeof commandOptions;

/** The options that a command's API function takes. */
export function apiOptionsOf(command: CommandName): Options {
  const { options, takesBuildOptions }: CommandOptions = commandOptions[command];
  const all: Options = { ...(takesBuildOptions && buildOptions), ...options };
  return Object.fromEntries(Object.entries(all).filter(([, { isCommandLineOnly }]) => !isCommandLineOnly));
}
