// The cache's size.
import { cacheFolder } from "../support/store.ts";

export interface CacheOptions {
  readonly cacheDir?: string;
}

export interface CacheStats {
  readonly folder: string;
}

export function cacheStats({ cacheDir }: CacheOptions = {}): CacheStats {
  return { folder: cacheFolder(cacheDir) };
}
