import { useState, type ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import { Badge } from "../components/Badge";
import { Icon } from "../components/Icon";
import type { DotStatus, Overview } from "../generated/api";
import { number, visible } from "../lib/format";
import { dotState } from "../screens/dots/dotState";
import { showOverlay } from "./overlay";
import { EVALS, RUNS, dotRoute, href, inboxRoute, type Route } from "./routes";
import { ALT_KEY, SEARCH_KEYS } from "./shortcuts";

/** On a phone it is a bar, and all but the Inbox and Runs wait behind Menu. */
export function Sidebar({ route, overview }: { route: Route; overview: Overview | undefined }) {
  const [menuOpenAt, setMenuOpenAt] = useState<Route | null>(null);
  const menuIsOpen = menuOpenAt === route;
  const { dots = [], waitingDrafts = 0, failedDrafts = 0, isOwner = false } = overview ?? {};
  const { screen } = route;

  return (
    <aside className="sidebar" aria-label="Sidebar">
      <div className="brand">
        <img src={logo} alt="" width={22} height={22} />
        <span className="grow">localdost</span>
        <HistoryButton label="Back" icon="left" keys={`${ALT_KEY} ←`} step={-1} />
        <HistoryButton label="Forward" icon="right" keys={`${ALT_KEY} →`} step={1} />
      </div>
      <nav className="main-nav" aria-label="Main">
        <Link to={inboxRoute()} current={screen === "inbox"}>
          <span className="grow">Inbox</span>
          {failedDrafts > 0 && <Badge tone="danger">{number(failedDrafts)} not sent</Badge>}
          {waitingDrafts > 0 && (
            <Badge tone="warning">
              {number(waitingDrafts)}
              <span className="visually-hidden"> waiting</span>
            </Badge>
          )}
        </Link>
        <Link to={RUNS} current={screen === "runs" || screen === "run" || screen === "new"}>
          Runs
        </Link>
      </nav>
      <button
        className="button menu-button"
        aria-expanded={menuIsOpen}
        onClick={() => setMenuOpenAt(menuIsOpen ? null : route)}
      >
        Menu
        <Icon name={menuIsOpen ? "close" : "down"} />
      </button>
      <div className="sidebar-rest">
        <nav className="more-nav" aria-label="Audits and evals">
          <Link to={{ screen: "audits" }} current={screen.includes("audit")}>
            Audits
          </Link>
          <Link to={EVALS} current={screen === "evals"}>
            Evals
          </Link>
        </nav>
        <nav className="dot-nav" aria-label="Dots">
          {(isOwner || dots.length > 0) && <h2>Dots</h2>}
          {dots.map((dot) => (
            <DotLink key={dot.id} dot={dot} current={screen === "dot" && route.dotId === dot.id} />
          ))}
          {isOwner && (
            <button className="nav-item quiet" onClick={() => showOverlay({ kind: "add-dot" })}>
              <Icon name="plus" />
              Add a dot
            </button>
          )}
        </nav>
        <nav aria-label="Tools">
          <button
            className="nav-item quiet"
            aria-keyshortcuts="Control+K Meta+K"
            onClick={() => showOverlay({ kind: "palette" })}
          >
            <span className="grow">Search</span>
            <kbd aria-hidden>{SEARCH_KEYS}</kbd>
          </button>
          <Link to={{ screen: "settings" }} current={screen === "settings"} className="quiet">
            Settings
          </Link>
        </nav>
      </div>
    </aside>
  );
}

function Link(props: { to: Route; current: boolean; className?: string; children: ReactNode }) {
  return (
    <a
      className={`nav-item ${props.className ?? ""}`}
      href={href(props.to)}
      aria-current={props.current ? "page" : undefined}
    >
      {props.children}
    </a>
  );
}

function DotLink({ dot, current }: { dot: DotStatus; current: boolean }) {
  const { word, tone } = dotState(dot);
  return (
    <Link to={dotRoute(dot.id)} current={current}>
      <span className="grow truncate" title={visible(dot.name)}>
        {visible(dot.name)}
      </span>
      <span className={`dot-state ${tone === "neutral" ? "muted" : `tone-${tone}`}`}>{word}</span>
    </Link>
  );
}

function HistoryButton(props: {
  label: string;
  icon: "left" | "right";
  keys: string;
  step: number;
}) {
  return (
    <button
      className="icon-button"
      title={`${props.label} (${props.keys})`}
      onClick={() => history.go(props.step)}
    >
      <Icon name={props.icon} label={props.label} />
    </button>
  );
}
