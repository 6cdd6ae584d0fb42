import type { Command } from "commander";
import { cacheStats } from "../index.ts";
import { type Flags, printJson, withCommon } from "./options.ts";

export function addCache(program: Command): void {
  const cache = program.command("cache").description("look after the cache");
  withCommon(cache.command("stats")).action((flags: Flags) => printJson(cacheStats(flags)));
}
