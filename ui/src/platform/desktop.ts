import { invoke, isTauri } from "@tauri-apps/api/core";
import { CommandError } from "./errors";

/** False in a browser, under `localdost serve`. */
export const isDesktop: boolean = isTauri();

export async function askWindow<Answer>(
  command: string,
  args?: Record<string, unknown>,
): Promise<Answer> {
  try {
    return await invoke<Answer>(command, args);
  } catch (thrown) {
    throw CommandError.from(thrown);
  }
}
