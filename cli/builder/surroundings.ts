// What every command starts from, whether or not it has a project.
import { FileView } from "../disk/file-view.ts";
import { cacheFolder, Store } from "../store/store.ts";
import { Prober } from "../toolchain/probe.ts";
import { Notices } from "./notices.ts";
import type { BuildOptions } from "./options.ts";

export interface Surroundings {
  readonly view: FileView;
  readonly store: Store;
  readonly prober: Prober;
  readonly notices: Notices;
}

export function openSurroundings(
  options: Pick<BuildOptions, "cacheDir" | "signal" | "jobs" | "strict" | "accept" | "onEvent">,
): Surroundings {
  const view = new FileView();
  const notices = new Notices(options);
  const store = new Store(cacheFolder(options.cacheDir), (message) => notices.warn("cache", message));
  return { view, store, notices, prober: new Prober(view, store, options.signal, options.jobs) };
}
