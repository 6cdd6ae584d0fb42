// A build's use of other machines, in one line.
import type { RemoteCounts } from "../index.ts";
import { sizeText } from "../support/size.ts";

export function remoteLine({
  localHits,
  remoteHits,
  remoteRuns,
  bytesUploaded,
  bytesDownloaded,
}: RemoteCounts): string {
  const moved = `${sizeText(bytesUploaded)} up, ${sizeText(bytesDownloaded)} down`;
  return `${localHits} local hits, ${remoteHits} remote hits, ${remoteRuns} remote runs, ${moved}`;
}
