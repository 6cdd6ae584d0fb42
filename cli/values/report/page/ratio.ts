/** A ratio of two times. A tiny one keeps two digits, so that it never shows as zero. */
export const ratioText = (ratio: number): string => (ratio < 0.1 ? ratio.toPrecision(2) : ratio.toFixed(2));
