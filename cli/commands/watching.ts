// `--watch`: a command's work, again after each save.
import { relative } from "node:path";
import { watch } from "../index.ts";

const say = (message: string): boolean => process.stderr.write(`clcforge: ${message}\n`);

export async function onceOrWatching(
  isWatching: boolean | undefined,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  if (!isWatching) return work(signal);
  let startedAt = 0;
  await watch(
    ({ signal, changed: [first, ...others] }) => {
      startedAt = Date.now();
      process.exitCode = 0;
      if (first) say(`'${relative(".", first)}'${others.length > 0 ? ` and ${others.length} more` : ""} changed`);
      return work(signal);
    },
    {
      signal,
      onIdle(error) {
        if (error) say(error.message);
        say(
          `${(error ?? process.exitCode) ? "failed" : "done"} in ${((Date.now() - startedAt) / 1000).toFixed(1)} s; watching for changes`,
        );
      },
    },
  );
}
