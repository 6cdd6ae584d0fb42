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
    help: "the cache (or CLCFORGE_CACHE_DIR; default: ~/.cache/clcforge)",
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
  config: { kind: "text", flag: "--config <file>", help: "describe the tree with this file", decides: "build" },
  release: {
    kind: "textOrNumber",
    flag: "--release <name>",
    help: "the libclc release that the tree is",
    decides: "build",
  },
  cmakeVariables: {
    kind: "cmakeVariables",
    flag: "-D, --define <name=value>",
    help: "a variable for the tree's CMake; implies --from-cmake",
    decides: "build",
  },
  fromCmake: {
    kind: "switch",
    flag: "--from-cmake",
    help: "follow the tree's own CMake, even if it is a known release's",
    decides: "build",
  },
  strict: { kind: "switch", flag: "--strict", help: "make every warning an error" },
  accept: { kind: "findings", flag: "--accept <finding>", help: "go on despite this finding, as an error names it" },
});

const result = under("The result:", {
  targets: {
    kind: "texts",
    flag: "-t, --target <name>",
    help: "a target, a list with , or ;, or all (the default)",
    decides: "build",
  },
  inlining: {
    kind: "policy",
    flag: "--inlining <policy>",
    help: "always, never, default, clspv, or __attribute__((...))",
    decides: "build",
  },
  spirvRoute: {
    kind: spirvRoutes,
    flag: "--spirv-route <route>",
    help: "llvm-spirv, or LLVM's own back end",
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
  clangArgs: { kind: "texts", flag: "--clang-arg <arg>", help: "one more argument for each compile", decides: "build" },
  optArgs: { kind: "texts", flag: "--opt-arg <arg>", help: "one more argument for opt", decides: "build" },
});

const tools = under("The tools:", {
  llvm: {
    kind: "textOrNumber",
    flag: "--llvm <version|prefix>",
    help: "a major version, or a folder with the tools in it or in its bin/",
    decides: "tools",
  },
  clang: { kind: "text", flag: "--clang <path>", help: "the compiler", decides: "tools" },
  llvmSpirv: { kind: "text", flag: "--llvm-spirv <path>", help: "the SPIR-V translator", decides: "tools" },
  tools: {
    kind: "tools",
    flag: "--tool <name=path>",
    help: "one of LLVM's other tools, such as opt, from another place",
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
  keepGoing: { kind: "switch", flag: "-k, --keep-going", help: "after a failure, build what does not depend on it" },
  verbose: { kind: "switch", flag: "-v, --verbose", help: "show each command", isCommandLineOnly: true },
  explain: { kind: "switch", flag: "--explain", help: "say why each action ran" },
  trace: {
    kind: "text",
    flag: "--trace <file>",
    help: "write a timeline for Perfetto, and say where the time went",
    isCommandLineOnly: true,
  },
  incremental: {
    kind: "switch",
    flag: "--incremental",
    help: "optimise in cached pieces; bodies may differ from upstream's",
    decides: "build",
  },
  crossCheck: {
    kind: "switch",
    flag: "--cross-check",
    help: "build again with the plain commands and no cache, and compare",
    decides: "build",
  },
  verify: { kind: "switch", flag: "--no-verify", help: "leave out the checks" },
  memoryLimit: {
    kind: "bytes",
    flag: "--memory-limit <size>",
    help: "each tool's address space, or 0 for no limit (default: 8G)",
  },
  timeLimit: {
    kind: "seconds",
    flag: "--time-limit <seconds>",
    help: `each tool's time (default: ${defaults.timeLimit})`,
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
    help: "only these builtins and what they reach; not for install",
    decides: "build",
  },
  diff: { kind: "switch", flag: "--diff", help: "say how each library differs from the one that it replaces" },
});

const remote = under("Other machines:", {
  remoteCache: { kind: "text", flag: "--remote-cache <url>", help: "share results through grpc(s):// or http(s)://" },
  remoteExecutor: { kind: "text", flag: "--remote-executor <url>", help: "run LLVM on the workers of grpc(s)://" },
  remoteReadOnly: { kind: "switch", flag: "--remote-read-only", help: "add nothing to the remote cache" },
  remoteFallback: { kind: "switch", flag: "--remote-fallback", help: "build here if the executor fails" },
  remoteJobs: {
    kind: "count",
    flag: "--remote-jobs <n>",
    help: "how many actions the executor has at once (default: 64)",
  },
  remotePlatform: {
    kind: "properties",
    flag: "--remote-platform <name=value>",
    help: "a property of the workers, such as container-image",
  },
  remoteToolchain: {
    kind: "texts",
    flag: "--remote-toolchain <prefix>",
    help: "where the workers have the tools (default: as here)",
  },
  remoteStampDir: {
    kind: "text",
    flag: "--remote-stamp-dir <dir>",
    help: "a lasting folder on the workers, to spare them hashing the tools",
  },
  remoteHeaderFile: {
    kind: "text",
    flag: "--remote-header-file <file>",
    help: "'Name: value' lines to send (or CLCFORGE_REMOTE_HEADERS)",
  },
  remoteCa: { kind: "text", flag: "--remote-ca <file>", help: "the certificate authorities to trust" },
  remoteCert: { kind: "text", flag: "--remote-cert <file>", help: "this client's certificate" },
  remoteKey: { kind: "text", flag: "--remote-key <file>", help: "this client's private key" },
  remoteTimeout: { kind: "seconds", flag: "--remote-timeout <seconds>", help: "each request's time (default: 30)" },
});

export const buildOptions = { ...editLoop, ...running, ...remote, ...planning };

const installing = under("Installing:", {
  prefix: { kind: "text", flag: "--prefix <dir>", help: "where to install; required", isRequired: true },
  datadir: { kind: "text", flag: "--datadir <dir>", help: "absolute, or under the prefix (default: share)" },
  includedir: { kind: "text", flag: "--includedir <dir>", help: "absolute, or under the prefix (default: include)" },
  destdir: { kind: "text" },
  layouts: { kind: "texts", flag: "--layout <name>", help: "which files go where; may be repeated" },
  from: { kind: "text", flag: "--from <dir>", help: "install this earlier build, with no need of its tree or tools" },
});

const place = under("The values:", {
  on: { kind: ["host", ...deviceKinds], flag: "--on <place>", help: "where the builtins run (default: host)" },
  device: {
    kind: "textOrNumber",
    flag: "--device <name>",
    help: "a device's number or a part of its name, as 'doctor' lists them",
  },
  with: { kind: "texts", flag: "--with <library>", help: "a further library, which supplies what the first imports" },
});

const allowances = under("The values:", {
  subnormals: {
    kind: ["flush", "keep"],
    flag: "--subnormals <rule>",
    help: "whether subnormals may be flushed (default: unless a device claims to keep them)",
  },
  arithmetic: {
    kind: "text",
    flag: "--arithmetic <traits>",
    help: `only this arithmetic: ieee, or some of ${traitNames.join(",")} (default: all that the target may meet)`,
  },
});

const choosing = under("The values:", {
  filter: { kind: "texts", flag: "--filter <pattern>", help: "only this family or signature; * stands for any text" },
  for: { kind: "text", flag: "--for <layout>", help: "only what the consumer of this install layout takes" },
  range: { kind: "texts", flag: "--range <low:high>", help: "the first argument's range; repeat it for the next ones" },
});

const inputs = under("The values:", {
  samples: {
    kind: "whole",
    flag: "--samples <n>",
    help: "seeded inputs for each scalar math function (default: 262144)",
  },
  seed: { kind: "whole", flag: "--seed <n>", help: "choose other samples (default: 1)" },
  exhaustive: {
    kind: "switch",
    flag: "--exhaustive",
    help: "every input of a function that has at most 2^32 of them",
  },
});

const comparing = under("The results:", {
  against: { kind: "text", flag: "--against <library|source>", help: "compare with this library, or with this tree's" },
});

const reporting = under("The results:", {
  report: { kind: "text", flag: "--report <file>", help: "write an HTML page with tables and plots" },
  markdown: {
    kind: "text",
    flag: "--markdown <file>",
    help: "write the errors, sizes and times of what differs from --against",
  },
  results: { kind: "text", flag: "--results <file>", help: "read what a kit wrote, and run nothing" },
});

const verdicts = under("The results:", {
  baseline: {
    kind: "text",
    flag: "--baseline <file>",
    help: "fail only on what is new or worse than in this earlier --json",
  },
  junit: { kind: "text", flag: "--junit <file>", help: "write the verdicts as JUnit's XML" },
  failOn: {
    kind: "texts",
    flag: "--fail-on <kinds>",
    help: `which of ${faultKinds.join(",")} fail the run (default: all)`,
  },
});

function kitFlag(conflicts: Options): Option {
  return {
    kind: "text",
    flag: "--kit <folder>",
    help: "run nothing, and write a folder that does the work on another machine's device",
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
      output: { kind: "text", flag: "-o, --output <file>", help: "write it here, and not to standard output" },
      resolved: {
        kind: "switch",
        flag: "--resolved",
        help: "give the project's description with every extends applied",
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
        help: "what to write (default: json)",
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
      layouts: { ...installing.layouts, help: "for a file: the consumer that it must fit, as 'install' names it" },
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
        help: "list the symbols of this family or signature; * stands for any text",
      },
      sizes: { kind: "switch", flag: "--sizes", help: "rank functions and families by their number of instructions" },
      ...json,
      ...callbacks,
      cacheDir: { kind: "text" },
    },
  },
  show: planned({
    ...under("Showing:", {
      asm: { kind: "switch", flag: "--asm", help: "machine code, in place of IR" },
      cpu: { kind: "text", flag: "--cpu <name>", help: "the processor to make it for; implies --asm" },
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
        help: "pass over the name and version of the compiler",
      },
      llvm: { ...tools.llvm, heading: undefined, help: "whose llvm-dis reads bitcode (default: the oldest that can)" },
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
        clangArgs: { ...result.clangArgs, help: "one more argument for the kernel's compile" },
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
        help: "how much to keep; 0 empties the cache (default: the limit)",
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
