// What a person has typed into a form and has not saved yet. It lives outside React and in the
// browser's storage, so it outlasts a change of tab, a list that is redrawn and a reload.
// A form's key names its item. A form that asks for a key or a token must not use this.
import { useSyncExternalStore } from "react";
import { call } from "../platform";
import { forget, keep, kept, keptKeys } from "./kept";

/** Raise the number when a form's value changes its shape. */
const STORAGE_PREFIX = "unsaved.1.";

interface Form {
  value: unknown;
  /** Its lines that hold a secret, as they will be saved. */
  maskedLines: string[];
}

let forms: ReadonlyMap<string, Form> = readStoredForms();
const listeners = new Set<() => void>();
const beingMasked = new Set<string>();

function readStoredForms(): Map<string, Form> {
  const stored = new Map<string, Form>();
  for (const name of keptKeys().filter((name) => name.startsWith(STORAGE_PREFIX))) {
    const value: unknown = JSON.parse(kept(name) ?? "null");
    stored.set(name.slice(STORAGE_PREFIX.length), { value, maskedLines: [] });
  }
  return stored;
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function publish(key: string, form: Form | undefined): void {
  const next = new Map(forms);
  if (form) next.set(key, form);
  else next.delete(key);
  forms = next;
  listeners.forEach((listener) => listener());
}

/** `null` closes the form, and forgets what it held. */
export function setUnsaved(key: string, value: unknown): void {
  if (value === null) {
    forget(STORAGE_PREFIX + key);
    publish(key, undefined);
    return;
  }
  keep(STORAGE_PREFIX + key, JSON.stringify(value));
  publish(key, { value, maskedLines: forms.get(key)?.maskedLines ?? [] });
  void maskStoredCopy(key);
}

/** For a handler that must not act on what an earlier render saw. */
export function readUnsaved(key: string): unknown {
  return forms.get(key)?.value ?? null;
}

/** As `useState`. The value is `null` while the form is closed. */
export function useUnsaved<Value>(key: string): [Value | null, (value: Value | null) => void] {
  const value = useSyncExternalStore(subscribe, () => readUnsaved(key)) as Value | null;
  return [value, (next) => setUnsaved(key, next)];
}

/** The open forms whose keys start with `prefix`, by the rest of their keys. */
export function useUnsavedUnder<Value>(prefix: string): ReadonlyMap<string, Value> {
  const all = useSyncExternalStore(subscribe, () => forms);
  const found = new Map<string, Value>();
  for (const [key, { value }] of all) {
    if (key.startsWith(prefix)) found.set(key.slice(prefix.length), value as Value);
  }
  return found;
}

export function useMaskedLines(key: string): string[] {
  return useSyncExternalStore(subscribe, () => forms.get(key))?.maskedLines ?? [];
}

/** A secret that was pasted into a note stays on the screen, but not in the browser's storage. */
async function maskStoredCopy(key: string): Promise<void> {
  const value = readUnsaved(key);
  if (value === null || beingMasked.has(key)) return;
  const texts: string[] = [];
  stringifyWith(value, (text) => texts.push(text));
  beingMasked.add(key);
  // With no answer the text stays as it was typed. Saving it will show the error.
  const masked = await call("maskTexts", { texts }).catch(() => texts);
  beingMasked.delete(key);
  if (readUnsaved(key) !== value) return maskStoredCopy(key);

  const maskedCopy = stringifyWith(value, (text) => masked[texts.indexOf(text)]);
  keep(STORAGE_PREFIX + key, maskedCopy);
  const typedLines = new Set(texts.flatMap((text) => text.split("\n")));
  const lines = masked.flatMap((text) => text.split("\n"));
  publish(key, { value, maskedLines: lines.filter((line) => !typedLines.has(line)) });
}

function stringifyWith(value: unknown, replace: (text: string) => unknown): string {
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === "string" ? replace(part) : part,
  );
}
