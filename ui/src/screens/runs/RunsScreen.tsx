import { Icon } from "../../components/Icon";
import type { Overview } from "../../generated/api";
import { href, type RunsRoute } from "../../shell/routes";
import { RunList } from "./RunList";

export function RunsScreen({ route, overview }: { route: RunsRoute; overview: Overview }) {
  return (
    <>
      <header className="page-head">
        <div className="grow">
          <h1>Runs</h1>
          <p className="muted">From your dots, this app and the terminal, the newest first.</p>
        </div>
        {overview.isOwner && (
          <a className="button primary" href={href({ screen: "new" })}>
            <Icon name="plus" />
            New review
          </a>
        )}
      </header>
      <RunList route={route} dots={overview.dots}>
        A run starts when a branch that a dot watches moves.
      </RunList>
    </>
  );
}
