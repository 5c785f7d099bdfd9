import { useEffect, useState } from "react";

/** A pause in typing this long means that the text is whole. */
const TYPING_PAUSE_MS = 600;

/** The text as it stood at the last pause, and a way to skip the wait. */
export function useSettled(text: string): [string, (text: string) => void] {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return [settled, settle];
}
