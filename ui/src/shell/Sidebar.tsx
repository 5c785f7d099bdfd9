import { useState } from "react";
import logo from "../../../icons/icon.svg";
import { Icon } from "../components/Icon";
import { RunIcon } from "../components/RunIcon";
import { Segmented } from "../components/Segmented";
import { capitalize, number, visible } from "../lib/format";
import { useRuns } from "../lib/queries";
import { RUNS, href, runRoute, type Route } from "./routes";
import { THEMES, chooseTheme, chosenTheme } from "./theme";

const RECENT_RUNS = 6;

const current = (is: boolean) => (is ? "page" : undefined);

export function Sidebar({ route }: { route: Route }) {
  const list = useRuns(1).data;
  const recent = list?.runs.slice(0, RECENT_RUNS) ?? [];
  const openRun = route.screen === "run" ? route.runId : null;
  const inRuns =
    route.screen === "runs" || (openRun !== null && !recent.some((run) => run.runId === openRun));

  return (
    <aside className="sidebar">
      <div className="brand">
        <img src={logo} alt="" width={22} height={22} />
        <span className="grow">localdost</span>
        <HistoryButton label="Back" icon="left" step={-1} />
        <HistoryButton label="Forward" icon="right" step={1} />
      </div>
      <nav aria-label="Main">
        <a className="nav-item" href={href(RUNS)} aria-current={current(inRuns)}>
          <Icon name="list" />
          <span className="grow">Runs</span>
          {list && list.total > 0 && <span className="muted small">{number(list.total)}</span>}
        </a>
        <a
          className="nav-item"
          href={href({ screen: "new" })}
          aria-current={current(route.screen === "new")}
        >
          <Icon name="plus" />
          New review
        </a>
      </nav>
      {recent.length > 0 && (
        <nav className="recent" aria-label="Recent runs">
          <h2>Recent</h2>
          {recent.map((run) => (
            <a
              key={run.runId}
              className="nav-item"
              href={href(runRoute(run.runId))}
              title={visible(run.title)}
              aria-current={current(run.runId === openRun)}
            >
              <RunIcon run={run} />
              <span className="truncate">{visible(run.title)}</span>
            </a>
          ))}
        </nav>
      )}
      <ThemeSwitch />
    </aside>
  );
}

function HistoryButton(props: { label: string; icon: "left" | "right"; step: number }) {
  return (
    <button className="icon-button" title={props.label} onClick={() => history.go(props.step)}>
      <Icon name={props.icon} label={props.label} />
    </button>
  );
}

function ThemeSwitch() {
  const [theme, setTheme] = useState(chosenTheme);
  return (
    <Segmented
      label="Theme"
      options={THEMES.map((value) => ({ value, label: capitalize(value) }))}
      value={theme}
      onChange={(next) => {
        chooseTheme(next);
        setTheme(next);
      }}
    />
  );
}
