import { keep, kept } from "../lib/kept";

// A sign-in link carries its token in the fragment, which a browser never sends to a server.
const STORAGE_KEY = "localdost.token";

/** `null` when the text is no sign-in link, nor the fragment of one. */
export function tokenInLink(link: string): string | null {
  const encoded = /#token=([^&\s]+)/.exec(link)?.[1];
  try {
    return encoded ? decodeURIComponent(encoded) : null;
  } catch {
    return null;
  }
}

export const savedToken = (): string | null => kept(STORAGE_KEY);

export function saveToken(token: string): void {
  keep(STORAGE_KEY, token);
}

/** Keeps the address's token, and takes it out of the address. False when there is none. */
export function takeTokenFromAddress(): boolean {
  const token = tokenInLink(location.hash);
  if (token === null) return false;
  saveToken(token);
  history.replaceState(null, "", location.pathname);
  return true;
}
