import type { Pull } from "../../generated/api";
import "./github.css";

/** Ends with the dot that parts it from what follows. */
export function PullLink({ pull }: { pull: Pull }) {
  return (
    <>
      <a className="pull-link" href={pull.url} target="_blank" rel="noreferrer">
        PR #{pull.number}
      </a>
      {pull.fork && " from a fork"} ·{" "}
    </>
  );
}
