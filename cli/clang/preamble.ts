// Splits a source into the includes that it begins with and the rest, as clang does for an editor's preamble.

export interface Preamble {
  /** The include lines, as a header of their own. */
  readonly header: string;
  /** The source with those lines blanked, so that every other position stays. */
  readonly rest: Buffer;
}

/** Takes the leading includes of the named headers, if nothing but comments comes before them. */
export function splitPreamble(source: Buffer, headers: readonly string[]): Preamble | undefined {
  const text = source.toString("latin1");
  // A backslash may continue a comment onto the next line, so one that holds any ends the search.
  const piece =
    /\s+|\/\/[^\n\r\\]*(?=[\r\n])|\/\*[^\\]*?\*\/|(#[ \t]*include[ \t]*(?:<([^>\n]+)>|"([^"\n]+)"))[ \t]*(?=\r?\n)/y;
  const rest = Buffer.from(source);
  let header = "";
  for (let match = piece.exec(text); match; match = piece.exec(text)) {
    const [, directive, angled, quoted] = match;
    if (!directive) continue;
    if (!headers.includes(angled ?? quoted!)) break;
    header += `${directive}\n`;
    rest.fill(" ", match.index, match.index + directive.length);
  }
  return header ? { header, rest } : undefined;
}
