import { Icon } from "../../components/Icon";
import { EmptyState, ErrorNotice } from "../../components/States";
import type { Dot, Overview, TestScope } from "../../generated/api";
import { count, visible } from "../../lib/format";
import { CommandError } from "../../platform";
import { RUNS, href, inboxRoute, type DotRoute } from "../../shell/routes";
import { withoutScheme } from "../github/queries";
import { RunList } from "../runs/RunList";
import { describeTracker } from "../trackers/describe";
import { DotHeader } from "./DotHeader";
import "./dots.css";
import { RULE_CHOICES, RULE_KINDS } from "./rules";

const SCOPES: Record<TestScope, string> = {
  none: "None run",
  selected: "Only those that reach the change",
  all: "All, for each change",
};

export function DotScreen({ route, overview }: { route: DotRoute; overview: Overview }) {
  const dot = overview.dots.find(({ id }) => id === route.dotId);
  if (!dot) {
    return (
      <EmptyState icon="search" title="There is no such dot">
        <p className="muted">It may have been deleted. Its runs are kept.</p>
        <a href={href(RUNS)}>Go to the list of runs</a>
      </EmptyState>
    );
  }
  return (
    <div className="dot-page">
      <DotHeader dot={dot} isOwner={overview.isOwner} />
      {dot.problems.map((problem) => (
        <ErrorNotice key={problem.message} error={CommandError.from(problem)} />
      ))}
      {dot.delays.map(({ message, hint }) => (
        <div key={message} className="notice tone-warning" role="status">
          <Icon name="warning" />
          <p>
            <strong>Work waits. {visible(message)}</strong>{" "}
            <span className="notice-text">{hint}</span>
          </p>
        </div>
      ))}
      {dot.waitingDrafts > 0 && (
        <a className="notice tone-warning" href={href(inboxRoute())}>
          <strong className="grow">
            {count(dot.waitingDrafts, "draft")} to decide in the Inbox
          </strong>
          <Icon name="right" />
        </a>
      )}
      <div className="dot-cards">
        <Repos dot={dot} />
        <Setup dot={dot} />
      </div>
      <section className="stack" aria-labelledby="dot-runs">
        <h2 id="dot-runs">Runs</h2>
        <RunList route={route} dots={[]}>
          A run starts when a branch or a pull request of this dot's repos moves.
        </RunList>
      </section>
    </div>
  );
}

function Repos({ dot }: { dot: Dot }) {
  const branch = (name: string | null) => (name === null ? "the default branch" : visible(name));
  return (
    <section className="stack" aria-labelledby="dot-repos">
      <h2 id="dot-repos">Repos</h2>
      <ul className="rows padded grow">
        {dot.repos.map(({ path, github, base }) => (
          <li key={path}>
            {github ? (
              <a href={github} target="_blank" rel="noreferrer">
                {withoutScheme(github)}
              </a>
            ) : (
              <code>{visible(path)}</code>
            )}
            <p className="muted small">
              {github
                ? `Pull requests into ${visible(base ?? "any branch")}`
                : `Changes go into ${branch(base)}`}
            </p>
          </li>
        ))}
        {dot.testsRepo && (
          <li>
            <code>{visible(dot.testsRepo.path)}</code>
            <p className="muted small">Tests repo, on {branch(dot.testsRepo.branch)}</p>
          </li>
        )}
      </ul>
    </section>
  );
}

function Setup({ dot }: { dot: Dot }) {
  const { review } = dot;
  const blocks = review.blockOn ? `, and the check fails from ${review.blockOn}` : "";
  const facts = [
    ["Review", review.enabled ? `Risks show from ${review.showFrom}${blocks}` : "Off"],
    ...(review.model ? [["Model", visible(review.model)]] : []),
    ["Tests", SCOPES[dot.tests.scope]],
    ["Tracker", visible(describeTracker(dot))],
    ...RULE_CHOICES.map(({ value, label }) => {
      const kinds = RULE_KINDS.filter(({ kind }) => dot.rules[kind] === value);
      return [label, kinds.map((kind) => kind.label).join(", ")];
    }),
  ];
  return (
    <section className="stack" aria-labelledby="dot-setup">
      <h2 id="dot-setup">Setup</h2>
      <dl className="card facts grow">
        {facts.map(
          ([name, value]) => value && [<dt key="name">{name}</dt>, <dd key="value">{value}</dd>],
        )}
      </dl>
    </section>
  );
}
