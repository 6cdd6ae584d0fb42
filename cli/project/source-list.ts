// SOURCES files: one source a line.

export interface ListEntry {
  /** The path as written, relative to `base`. */
  readonly text: string;
  /** Relative to the list's folder. */
  readonly base: string;
  readonly line: number;
}

export function parseSourceList(text: string): ListEntry[] {
  return text.split(/\r\n?|\n/).flatMap((raw, index) => {
    const entry = raw
      .replace(/(^|\s)#.*/s, "")
      .trim()
      .replaceAll("\\", "/");
    return entry ? [{ text: entry, base: ".", line: index + 1 }] : [];
  });
}
