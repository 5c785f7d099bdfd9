import { keep, kept } from "../../lib/kept";

const KEY = "recentFolders";
const KEPT = 5;
/** No path can hold this character. */
const SEPARATOR = "\0";

export function recentFolders(): string[] {
  return kept(KEY)?.split(SEPARATOR) ?? [];
}

export function rememberFolder(path: string): void {
  const folders = [path, ...recentFolders().filter((folder) => folder !== path)];
  keep(KEY, folders.slice(0, KEPT).join(SEPARATOR));
}
