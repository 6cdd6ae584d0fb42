import type { Command } from "commander";
import { type CacheOptions, type CacheStats, cacheStats, pruneCache, type PruneOptions } from "../index.ts";
import { sizeText } from "../support/size.ts";
import { addFlags, printJson } from "./options.ts";

const notes = `
Each build keeps the cache under CLCFORGE_CACHE_SIZE (default: 2G).

Example:
  clcforge cache prune --max-size 500M`;

function summary({ folder, files, bytes, limit }: CacheStats): string {
  return `${folder}: ${sizeText(bytes)} in ${files} files; the limit is ${sizeText(limit)}\n`;
}

export function addCache(program: Command): void {
  const cache = program.command("cache").description("show the cache's size, or shrink it").addHelpText("after", notes);

  const stats = cache.command("stats").description("show where the cache is, and how large");
  const statsOptions = addFlags<CacheOptions>(stats, "cacheStats");
  stats.action(() => {
    const { options, flags } = statsOptions();
    const result = cacheStats(options);
    if (flags.json) printJson(result);
    else process.stdout.write(summary(result));
  });

  const prune = cache
    .command("prune")
    .description("remove the least recently used results, and what killed builds left");
  const pruneOptions = addFlags<PruneOptions>(prune, "cachePrune");
  prune.action(() => {
    const { options, flags } = pruneOptions();
    const result = pruneCache(options);
    if (flags.json) printJson(result);
    else process.stdout.write(`removed ${sizeText(result.removed.bytes)}\n${summary(result)}`);
  });
}
