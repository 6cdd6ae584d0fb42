import { FileView } from "../disk/file-view.ts";

/** Whether the argument of a command that takes a source tree or a library names a library, even one that is missing. */
export function isLibraryFile(source: string | undefined): source is string {
  return source !== undefined && (new FileView().isFile(source) || /\.(bc|spv)$/.test(source));
}
