// The only folder that knows how the page reaches its host.
import type { ArtifactRef, Commands } from "../generated/api";
import { askWindow, isDesktop } from "./desktop";
import { download } from "./download";
import { CommandError } from "./errors";
import { askServer } from "./http";

export { CommandError, isDesktop };

export type Input<Name extends keyof Commands> = Commands[Name]["input"];
export type Output<Name extends keyof Commands> = Commands[Name]["output"];

/** The answers that are still due, by command and input. */
const pending = new Map<string, Promise<unknown>>();

/** A change that is asked for again before its answer has come, as by a double click, is made once. */
export function call<Name extends keyof Commands>(
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const ask = (): Promise<Output<Name>> =>
    isDesktop ? askWindow("dispatch", { name, input }) : askServer(name, input);
  // An answer to an earlier read may be from before a change.
  if (name.startsWith("get") || name.startsWith("list")) return ask();
  const request = JSON.stringify([name, input]);
  const answer = pending.get(request) ?? ask().finally(() => pending.delete(request));
  pending.set(request, answer);
  return answer as Promise<Output<Name>>;
}

/** Opens the system's folder dialog. Gives `null` when the user cancels. */
export function pickFolder(): Promise<string | null> {
  if (isDesktop) return askWindow("pick_folder");
  return notInBrowser("choose a folder", "Type the folder's path.");
}

/** Selects the file in the system's file manager, and does not open it. */
export function revealArtifact(artifact: ArtifactRef): Promise<null> {
  if (isDesktop) return askWindow("reveal_artifact", { artifact });
  return notInBrowser("open the file manager", "Open this run in the localdost window.");
}

/** A save dialog in the window, a download in a browser. Gives `false` when the user cancels. */
export async function saveFile(fileName: string, text: string): Promise<boolean> {
  if (isDesktop) return askWindow("save_file", { fileName, text });
  download(fileName, text);
  return true;
}

/** Fails on a page from another machine over plain HTTP, which has no clipboard. */
export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

function notInBrowser(action: string, hint: string): Promise<never> {
  const message = `A browser cannot ${action} on the machine that runs localdost.`;
  return Promise.reject(CommandError.from({ kind: "bad-input", message, hint }));
}
