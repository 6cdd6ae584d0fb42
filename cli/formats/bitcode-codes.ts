// The block and record numbers of LLVM IR bitcode that our readers use. LLVM never reassigns them.

export const BlockId = {
  module: 8,
  attributeLists: 9,
  attributeGroups: 10,
  constants: 11,
  function: 12,
  identification: 13,
  valueSymbols: 14,
  metadata: 15,
  metadataAttachments: 16,
  types: 17,
  useLists: 18,
  thinSummary: 20,
  metadataKinds: 22,
  strings: 23,
  fullSummary: 24,
  linkerSymbols: 25,
} as const;

export const ModuleCode = {
  version: 1,
  triple: 2,
  dataLayout: 3,
  variable: 7,
  function: 8,
  valueSymbolsOffset: 13,
  alias: 14,
  indirectFunction: 18,
  sourceFileName: 16,
  hash: 17,
} as const;

/** From this module version (LLVM 5) on, names are in the string table. */
export const moduleVersion = 2;

/** Operand positions in the records of global values. */
export const GlobalField = {
  nameOffset: 0,
  nameSize: 1,
  type: 2,
  /** Of a variable: its lowest bit says that it is constant. */
  flags: 3,
  /** A variable's initialiser (0 for none), or whether a function is only declared. */
  body: 4,
  linkage: 5,
  functionAttributes: 6,
} as const;

/** Where a record says that the address does not matter, everywhere or within the module. */
export const unnamedAddressField = { variable: 10, function: 11, alias: 9 } as const;

export const LinkageCode = { external: 0, linkonce_odr: 19 } as const;

export const MetadataCode = {
  value: 2,
  node: 3,
  name: 4,
  kind: 6,
  namedNode: 10,
  attachment: 11,
  strings: 35,
  globalAttachment: 36,
  indexOffset: 38,
  index: 39,
} as const;

export const functionOffsetCode = 3;
