import type { Command } from "commander";
import { type CacheStats, cacheStats, pruneCache, type PruneOptions } from "../index.ts";
import { sizeText } from "../support/size.ts";
import { type Flags, parseSize, printJson, withCommon } from "./options.ts";

const notes = `
Each build keeps the cache under CLCFORGE_CACHE_SIZE (default: 2G).

Example:
  clcforge cache prune --max-size 500M`;

function summary({ folder, files, bytes, limit }: CacheStats): string {
  return `${folder}: ${sizeText(bytes)} in ${files} files; the limit is ${sizeText(limit)}\n`;
}

export function addCache(program: Command): void {
  const cache = program.command("cache").description("show the cache's size, or shrink it").addHelpText("after", notes);

  withCommon(cache.command("stats"))
    .description("show where the cache is, and how large")
    .action((flags: Flags) => {
      const stats = cacheStats(flags);
      if (flags.json) printJson(stats);
      else process.stdout.write(summary(stats));
    });

  withCommon(cache.command("prune"))
    .description("remove the least recently used results, and what killed builds left")
    .option("--max-size <size>", "how much to keep; 0 empties the cache (default: the limit)", parseSize)
    .action((flags: Flags & PruneOptions) => {
      const result = pruneCache(flags);
      if (flags.json) printJson(result);
      else process.stdout.write(`removed ${sizeText(result.removed.bytes)}\n${summary(result)}`);
    });
}
