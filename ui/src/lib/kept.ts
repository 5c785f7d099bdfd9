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
