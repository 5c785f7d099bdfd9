/** Where a browser refuses storage, a value lasts until the page closes. */
const forNow = new Map<string, string>();

export function kept(key: string): string | null {
  try {
    return forNow.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function keep(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
    forNow.delete(key);
  } catch {
    forNow.set(key, value);
  }
}

export function forget(key: string): void {
  forNow.delete(key);
  try {
    localStorage.removeItem(key);
  } catch {
    // Nothing was stored.
  }
}

/** Those that an earlier visit left. */
export function keptKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
