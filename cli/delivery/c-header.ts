// A library as an array in a header, for C11 and C++11.

const bytesPerLine = 24;

/** A library's name as a part of a C identifier. C++ reserves a doubled underscore. */
export function identifierOf(name: string): string {
  return (name.match(/[A-Za-z0-9]+/g) ?? []).join("_");
}

export function cHeaderText(identifier: string, data: Uint8Array): string {
  const lines: string[] = [];
  for (let start = 0; start < data.length; start += bytesPerLine)
    lines.push(`${data.subarray(start, start + bytesPerLine).join(",")},`);
  return `/* Written by clcforge. */
#ifndef CLCFORGE_BUILTINS_${identifier}_H
#define CLCFORGE_BUILTINS_${identifier}_H

/* Bitcode and SPIR-V are read as 32-bit words. */
#ifdef __cplusplus
alignas(4)
#else
_Alignas(4)
#endif
static const unsigned char builtins_${identifier}[${data.length}] = {
${lines.join("\n")}
};

#endif
`;
}
