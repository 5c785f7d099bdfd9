import { useState } from "react";
import { Ago } from "../../components/Ago";
import { Badge } from "../../components/Badge";
import { CopyButton } from "../../components/CopyButton";
import { Icon } from "../../components/Icon";
import { ErrorNotice, ErrorState, LoadingState } from "../../components/States";
import type { Decision, DraftPage } from "../../generated/api";
import { capitalize, visible, visibleLines } from "../../lib/format";
import { SEVERITY_TONE } from "../../lib/tone";
import { auditRoute, href, inboxRoute, runRoute } from "../../shell/routes";
import { PauseCard } from "../audits/PauseCard";
import { Preview } from "../run/comment/Preview";
import { PastedScreenshot } from "../run/marks/PastedScreenshot";
import { IssueAnchor } from "../trackers/IssueAnchor";
import { ACTORS, BASES, KINDS, isOpen, mayDecide } from "./drafts";
import { EditForm } from "./EditForm";
import { useEdits } from "./edits";
import type { useDraft } from "./queries";
import { Standing } from "./Standing";

interface Props {
  query: ReturnType<typeof useDraft>;
  isOwner: boolean;
}

export function DraftPane({ query: { data, error, refetch }, isOwner }: Props) {
  const retry = () => void refetch();
  return (
    <>
      <a className="back-to-list row" href={href(inboxRoute())}>
        <Icon name="left" />
        Inbox
      </a>
      {data && error && <ErrorNotice error={error} />}
      {data && <Opened key={data.draft.id} page={data} isOwner={isOwner} />}
      {!data && error && (
        <ErrorState title="This draft did not open" error={error} onRetry={retry} />
      )}
      {!data && !error && <LoadingState>Opening the draft…</LoadingState>}
    </>
  );
}

function Opened({ page, isOwner }: { page: DraftPage; isOwner: boolean }) {
  const { draft, markdown, html, history } = page;
  const { defect } = draft;
  const edit = useEdits().get(draft.id);
  const [showMarkdown, setShowMarkdown] = useState(false);
  const basis = defect && BASES[defect.basis];
  return (
    <article className="draft" aria-labelledby="draft-title" tabIndex={0}>
      {isOpen(draft) && !draft.pause && (
        <p className="destination">
          {visible(draft.destination)}{" "}
          <span className="muted">
            {draft.isFromAudit
              ? "What an audit finds always asks."
              : `The rule for ${KINDS[draft.kind].rule} is ${capitalize(draft.rule)}.`}
          </span>
        </p>
      )}
      <h2 id="draft-title">{visible(draft.title)}</h2>
      <Standing draft={draft} />
      {isOpen(draft) && !mayDecide(draft, isOwner) && (
        <p className="notice tone-neutral">The phone token cannot decide this. Use the app.</p>
      )}
      {edit ? (
        <EditForm draft={draft} edit={edit} />
      ) : (
        <>
          <div className="row wrap draft-labels">
            {defect && (
              <Badge tone={SEVERITY_TONE[defect.severity]}>{capitalize(defect.severity)}</Badge>
            )}
            {basis && <Badge tone={basis.tone}>{basis.label}</Badge>}
            {defect?.labels.map((label, index) => (
              <Badge key={index}>{visible(label)}</Badge>
            ))}
            <Source page={page} />
            {draft.parentId && <a href={href(inboxRoute(draft.parentId))}>Open the defect →</a>}
            {draft.issue && draft.state !== "sent" && <IssueAnchor issue={draft.issue} />}
            <span className="row draft-tools">
              <button className="button" onClick={() => setShowMarkdown(!showMarkdown)}>
                {showMarkdown ? "Show preview" : "Show Markdown"}
              </button>
              <CopyButton label="Copy" text={markdown} />
            </span>
          </div>
          <div className="draft-body">
            {draft.pause && isOpen(draft) && !showMarkdown ? (
              <PauseCard runId={draft.runId} pause={draft.pause} isOwner={isOwner} />
            ) : (
              <Preview
                html={html}
                of={{ runId: draft.runId, draftId: draft.id }}
                source={showMarkdown ? markdown : undefined}
              />
            )}
          </div>
        </>
      )}
      {defect?.screenshot && <PastedScreenshot id={defect.screenshot} />}
      <History history={history} />
    </article>
  );
}

function Source({ page: { draft, hasSource } }: { page: DraftPage }) {
  const name = draft.isFromAudit ? "audit" : "run";
  if (!hasSource) return <span className="muted">Its {name} was deleted.</span>;
  const route = draft.isFromAudit ? auditRoute(draft.runId) : runRoute(draft.runId);
  return <a href={href(route)}>Open the {name} →</a>;
}

function History({ history }: { history: Decision[] }) {
  if (history.length === 0) return null;
  return (
    <section className="history small" aria-label="History">
      <h3>History</h3>
      <ol>
        {history.map(({ at, by, what, detail }, index) => (
          <li key={index}>
            {what}{" "}
            <span className="muted">
              {ACTORS[by]} · <Ago timestamp={at} />
            </span>
            {detail && <p className="muted lines">{visibleLines(detail)}</p>}
          </li>
        ))}
      </ol>
    </section>
  );
}
