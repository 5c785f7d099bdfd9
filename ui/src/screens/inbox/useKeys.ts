import { useEffect, useEffectEvent } from "react";

/** By lower-case `KeyboardEvent.key`. */
type Actions = Partial<Record<string, () => void>>;

const FIELDS = "input:not([type=checkbox]), textarea, select, dialog *";
const MAY_REPEAT = ["j", "k"];

/** Single keys for the screen that has the focus. A held key acts once, unless it only moves. */
export function useKeys(actions: Actions): void {
  const actionFor = useEffectEvent((key: string) => actions[key]);
  useEffect(() => {
    // By its place on the keyboard, as its character changes when Shift is let go first.
    let held: string | null = null;
    const onDown = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      const target = event.target instanceof Element ? event.target : document.body;
      // Nor may it type into the field that it opened, or press a button over and over.
      if (event.code === held || (key === "enter" && event.repeat && !target.matches("textarea"))) {
        event.preventDefault();
        return;
      }
      const isHere = target === document.body || target.closest("main") !== null;
      if (!isHere || target.matches(FIELDS) || event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      const action = actionFor(key);
      if (!action) return;
      event.preventDefault();
      if (!MAY_REPEAT.includes(key)) {
        held = event.code;
        if (event.repeat) return;
      }
      action();
    };
    const release = () => (held = null);
    const onUp = (event: KeyboardEvent) => {
      if (event.code === held) release();
    };
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onDown, { signal });
    addEventListener("keyup", onUp, { signal, capture: true });
    addEventListener("blur", release, { signal });
    return () => listening.abort();
  }, []);
}
