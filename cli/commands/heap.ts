// The command's own memory. The API leaves its caller's process as it is.

/** With memory to spare, V8 lets garbage grow to several times the live heap, and its space for new objects to 32 MB. */
export function keepHeapSmall(): void {
  const tighten = async (): Promise<void> =>
    (await import("node:v8")).setFlagsFromString("--heap-growing-percent=20 --semi-space-growth-factor=1");
  // Later, since a changed flag makes Node compile its own modules anew, and a build with nothing to do ends before.
  setTimeout(() => void tighten(), 60).unref();
  // V8 takes the second flag back when it makes a thread's heap.
  process.on("worker", (worker) => worker.once("online", () => void tighten()));
}
