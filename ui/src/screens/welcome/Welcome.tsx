import logo from "../../../../icons/icon.svg";
import { EmptyState, ErrorNotice } from "../../components/States";
import { isDesktop } from "../../platform";
import { showOverlay } from "../../shell/overlay";
import { href } from "../../shell/routes";
import { useFolderPicker } from "../dots/PickFolderButton";
import "./welcome.css";

const addDot = (folder?: string) => showOverlay({ kind: "add-dot", folder });

/** The first launch: no dots and no runs. */
export function Welcome({ isOwner }: { isOwner: boolean }) {
  const picker = useFolderPicker(addDot);
  if (!isOwner) {
    return (
      <EmptyState icon="list" title="No runs yet">
        <p className="muted">They show here once a dot is added in the localdost window.</p>
      </EmptyState>
    );
  }
  return (
    <div className="welcome">
      <header>
        <img src={logo} alt="" width={52} height={52} />
        <h1>Welcome to localdost</h1>
        <p className="muted">
          It runs the tests that a change can affect, says what could break for users, and drafts
          defects for you to approve. It needs no account, and sends your code nowhere until you
          connect a model or a service.
        </p>
      </header>
      <div className="welcome-choices">
        <section className="card">
          <h2>Watch a repo of your own</h2>
          <p className="muted">
            Add a dot: a watcher that checks each branch or pull request when it moves. It starts
            with your newest branches.
          </p>
          <button
            className="button large primary"
            onClick={isDesktop ? picker.open : () => addDot()}
          >
            Choose a repo…
          </button>
        </section>
        <section className="card">
          <h2>Look around first</h2>
          <p className="muted">
            The demo makes a small shop with faulty branches, and runs its tests for real. It sends
            nothing anywhere.
          </p>
          <a className="button large" href={href({ screen: "demo" })}>
            Try the demo
          </a>
        </section>
      </div>
      {picker.error && <ErrorNotice error={picker.error} />}
      <p className="muted">
        Or <a href={href({ screen: "new" })}>review one change</a>, with no dot.
      </p>
    </div>
  );
}
