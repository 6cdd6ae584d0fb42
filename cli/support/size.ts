// Sizes as people write them.

const units = ["K", "M", "G", "T"];

/** Undefined unless the text is `0`, or a number with a unit such as `512M` or `1.5GiB`. */
export function bytesOf(text: string): number | undefined {
  const [, number, unit] = /^(\d+(?:\.\d+)?) ?([KMGT])i?B?$/i.exec(text) ?? [];
  if (!unit) return text === "0" ? 0 : undefined;
  return Math.round(Number(number) * 1024 ** (units.indexOf(unit.toUpperCase()) + 1));
}

export function sizeText(bytes: number): string {
  const index = Math.max(
    0,
    units.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)),
  );
  return `${Number((bytes / 1024 ** (index + 1)).toFixed(1))} ${units[index]}iB`;
}
