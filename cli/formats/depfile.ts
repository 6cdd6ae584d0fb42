// The lists in which tools name the files that they read.

/** The prerequisites of the first rule in a Make fragment, as clang and gcc write it. */
export function parseMakeDepfile(text: string): string[] {
  const rule = text.replace(/\\\r?\n/g, " ").split(/\r?\n/, 1)[0]!;
  const words = (rule.match(/(?:\\[ #]|[^ ])+/g) ?? []).map((word) => word.replace(/\\([ #])|\$(\$)/g, "$1$2"));
  return words.slice(words.findIndex((word) => word.endsWith(":")) + 1);
}

/** The files in the output of `m4 --debug=i`. */
export function parseM4Debug(text: string): string[] {
  return Array.from(text.matchAll(/^m4debug: input read from (.+)$/gm), (match) => match[1]!);
}

/** The files in the output of `clang -cc1 -header-include-file`. */
export function parseHeaderLog(text: string): string[] {
  return (text.match(/.+/g) ?? []).map((line) => line.replace(/\\(.)/g, "$1").replace(/^(\.\/)+/, ""));
}
