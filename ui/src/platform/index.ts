// The only folder that knows how the page reaches its host.
import { invoke } from "@tauri-apps/api/core";
import type { ArtifactRef, Commands } from "../generated/api";
import { CommandError } from "./errors";

export { CommandError };

export type Input<Name extends keyof Commands> = Commands[Name]["input"];
export type Output<Name extends keyof Commands> = Commands[Name]["output"];

async function ask<Answer>(command: string, args?: Record<string, unknown>): Promise<Answer> {
  try {
    return await invoke<Answer>(command, args);
  } catch (thrown) {
    throw CommandError.from(thrown);
  }
}

export function call<Name extends keyof Commands>(
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  return ask("dispatch", { name, input });
}

/** Opens the system's folder dialog. Gives `null` when the user cancels. */
export function pickFolder(): Promise<string | null> {
  return ask("pick_folder");
}

/** Selects the file in the system's file manager, and does not open it. */
export function revealArtifact(artifact: ArtifactRef): Promise<null> {
  return ask("reveal_artifact", { artifact });
}

export function copyText(text: string): Promise<void> {
  return navigator.clipboard.writeText(text);
}
