import { useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { number } from "../../lib/format";
import { tabForKey } from "../../lib/tabKeys";
import { go } from "../../shell/navigation";
import { href, runRoute, type RunRoute, type Tab } from "../../shell/routes";

const LABELS: Record<Tab, string> = {
  review: "Review",
  files: "Changed files",
  tests: "Tests",
  artifacts: "Artifacts",
  browser: "Browser view",
  comment: "Comment",
  steps: "Steps",
};

interface Props {
  route: RunRoute;
  /** A size of 0 does not show. */
  tabs: { tab: Tab; size?: number }[];
  children: ReactNode;
}

export function Tabs({ route, tabs, children }: Props) {
  const open = (tab: Tab) => go(runRoute(route.runId, tab));

  // A new view starts at its own top, however far the last one was scrolled.
  const box = useRef<HTMLDivElement>(null);
  const view = href(route);
  useLayoutEffect(() => {
    if (box.current && box.current.getBoundingClientRect().top < 0) box.current.scrollIntoView();
  }, [view]);

  const onKeyDown = (event: KeyboardEvent, index: number) => {
    const tab = tabForKey(event, tabs, index)?.tab;
    if (!tab) return;
    open(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  };

  return (
    <div ref={box}>
      <div className="tabs" role="tablist" aria-label="Parts of the run">
        {tabs.map(({ tab, size = 0 }, index) => (
          <button
            key={tab}
            id={`tab-${tab}`}
            role="tab"
            aria-selected={tab === route.tab}
            aria-controls="tab-panel"
            tabIndex={tab === route.tab ? 0 : -1}
            onClick={() => open(tab)}
            onKeyDown={(event) => onKeyDown(event, index)}
          >
            {LABELS[tab]}
            {size > 0 && <span className="tab-count">{number(size)}</span>}
          </button>
        ))}
      </div>
      <div id="tab-panel" role="tabpanel" aria-labelledby={`tab-${route.tab}`}>
        {children}
      </div>
    </div>
  );
}
