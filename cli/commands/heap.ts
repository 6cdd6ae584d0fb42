// The command's own memory. The API leaves its caller's process as it is.

/** With memory to spare, V8 lets garbage grow to several times the live heap. A long build makes plenty of it. */
export function keepHeapSmall(): void {
  // Later, since a changed flag makes Node compile its own modules anew, and a build with nothing to do ends before.
  const tighten = async (): Promise<void> => (await import("node:v8")).setFlagsFromString("--heap-growing-percent=30");
  setTimeout(() => void tighten(), 1000).unref();
}
