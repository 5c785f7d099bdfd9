import { useEffect, useEffectEvent, useReducer, useRef } from "react";

/** As `KeyboardEvent.key` names them, in lower case. */
const KEYS = ["j", "k", "x", "a", "e", "r", "z", "escape", "/"] as const;
type Key = (typeof KEYS)[number];
type Actions = Partial<Record<Key, () => void>>;

const FIELDS = "input:not([type=checkbox]), textarea, select, dialog *";
const MAY_REPEAT: Key[] = ["j", "k"];
const OPENS_A_FIELD: Key[] = ["e", "r", "/"];

/**
 * Single keys for the screen that has the focus. A held key acts once, unless it only moves.
 * Until `isReady`, keys wait in line, and each then acts on what the one before it led to.
 */
export function useKeys(actions: Actions, isReady: () => boolean): void {
  const waiting = useRef<Key[]>([]);
  const [, renderAgain] = useReducer((renders: number) => renders + 1, 0);
  const actOnNextKey = useEffectEvent(() => {
    const key = isReady() ? waiting.current.shift() : undefined;
    if (key === undefined) return;
    actions[key]?.();
    renderAgain();
  });
  useEffect(() => actOnNextKey());

  useEffect(() => {
    // By its place on the keyboard, as its character changes when Shift is let go first.
    let held: string | null = null;
    const onDown = (event: KeyboardEvent) => {
      const target = event.target instanceof Element ? event.target : document.body;
      // Nor may it type into the field that it opened, or press a button over and over.
      const isEnterHeld = event.key === "Enter" && event.repeat && !target.matches("textarea");
      if (event.code === held || isEnterHeld) {
        event.preventDefault();
        return;
      }
      const isHere = target === document.body || target.closest("main") !== null;
      if (!isHere || target.matches(FIELDS) || event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      const key = KEYS.find((known) => known === event.key.toLowerCase());
      if (!key) return;
      event.preventDefault();
      const mayRepeat = MAY_REPEAT.includes(key);
      if (!mayRepeat) held = event.code;
      if (event.repeat && (!mayRepeat || waiting.current.length > 0)) return;
      // Letters that were meant for a field must not decide anything.
      if (waiting.current.some((earlier) => OPENS_A_FIELD.includes(earlier))) return;
      waiting.current.push(key);
      actOnNextKey();
    };
    const release = () => (held = null);
    const onUp = (event: KeyboardEvent) => {
      if (event.code === held) release();
    };
    // The waiting keys were not meant for the draft that a click opens.
    const dropWaiting = () => (waiting.current = []);
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onDown, { signal });
    addEventListener("keyup", onUp, { signal, capture: true });
    addEventListener("blur", release, { signal });
    addEventListener("pointerdown", dropWaiting, { signal });
    return () => listening.abort();
  }, []);
}
