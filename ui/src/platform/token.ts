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

/** For a browser that refuses storage: the token then lasts as long as the page. */
let remembered: string | null = null;

export function savedToken(): string | null {
  try {
    return remembered ?? localStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

export function saveToken(token: string): void {
  try {
    localStorage.setItem(STORAGE_KEY, token);
  } catch {
    remembered = token;
  }
}

/** Keeps the address's token, and takes it out of the address. False when there is none. */
export function takeTokenFromAddress(): boolean {
  const token = tokenInLink(location.hash);
  if (token === null) return false;
  saveToken(token);
  history.replaceState(null, "", location.pathname);
  return true;
}
