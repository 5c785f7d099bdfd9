import { useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { number } from "../lib/format";
import { tabForKey } from "../lib/tabKeys";

interface Props<Tab extends string> {
  label: string;
  /** A size of 0 does not show. */
  tabs: { tab: Tab; label: string; size?: number }[];
  current: Tab;
  /** When it changes, the panel starts at its own top, however far the last one was scrolled. */
  view: string;
  onOpen: (tab: Tab) => void;
  children: ReactNode;
}

export function TabStrip<Tab extends string>(props: Props<Tab>) {
  const { tabs, current, view, onOpen } = props;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (box.current && box.current.getBoundingClientRect().top < 0) box.current.scrollIntoView();
  }, [view]);

  const onKeyDown = (event: KeyboardEvent, index: number) => {
    const tab = tabForKey(event, tabs, index)?.tab;
    if (!tab) return;
    onOpen(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  };

  return (
    <div ref={box}>
      <div className="tabs" role="tablist" aria-label={props.label}>
        {tabs.map(({ tab, label, size = 0 }, index) => (
          <button
            key={tab}
            id={`tab-${tab}`}
            role="tab"
            aria-selected={tab === current}
            aria-controls="tab-panel"
            tabIndex={tab === current ? 0 : -1}
            onClick={() => onOpen(tab)}
            onKeyDown={(event) => onKeyDown(event, index)}
          >
            {label}
            {size > 0 && <span className="tab-count">{number(size)}</span>}
          </button>
        ))}
      </div>
      <div id="tab-panel" role="tabpanel" aria-labelledby={`tab-${current}`}>
        {props.children}
      </div>
    </div>
  );
}
