import { Badge } from "../../components/Badge";
import { FormDialog } from "../../components/FormDialog";
import { ErrorNotice } from "../../components/States";
import type { Audit, AuditFinding } from "../../generated/api";
import { visible, visibleLines } from "../../lib/format";
import { useUnsaved } from "../../lib/unsaved";
import { href, inboxRoute } from "../../shell/routes";
import { TextField } from "../dots/dialog/fields";
import { CodeLine } from "../run/CodeLine";
import { isOpen } from "./filters";
import { useAuditChange } from "./queries";
import { STANDINGS, laneLabel, type LaneLabels } from "./words";

/** What has become of it, unless it is simply open. */
export function Fate({ finding: { notARisk, filing, standing } }: { finding: AuditFinding }) {
  if (notARisk !== null) return <Badge>Not a risk</Badge>;
  if (filing) return <Badge tone="success">{filing.issue ? "Filed" : "In the Inbox"}</Badge>;
  return standing === "open" ? null : <Badge>{STANDINGS[standing]}</Badge>;
}

interface Props {
  audit: Audit;
  laneLabels: LaneLabels;
  finding: AuditFinding;
  isOwner: boolean;
  /** A marked finding leaves the list, and should stay in view. */
  onMarking: () => void;
}

export function FindingPane({ audit, laneLabels, finding, isOwner, onMarking }: Props) {
  const { id, confidence, effort, lanes, filing, notARisk } = finding;
  // A finding's id may change until its audit stops.
  const formKey = `finding ${audit.runId} ${finding.dedupKey} ${finding.title}`;
  const [reason, setReason] = useUnsaved<string>(formKey);
  const marking = useAuditChange("markFinding");
  const mark = (reason: string | null) => {
    onMarking();
    marking.mutate(
      { runId: audit.runId, findingId: id, reason },
      { onSuccess: () => setReason(null) },
    );
  };
  const facts = [
    id,
    lanes.map((lane) => laneLabel(laneLabels, lane)).join(", "),
    confidence && `confidence ${confidence}`,
    effort && `effort ${effort}`,
  ];
  const parts = [
    ["Not a risk", notARisk],
    ["Evidence", finding.evidence],
    ["Impact", finding.impact],
    [finding.standing === "question" ? "Options" : "Remedy", finding.recommendation],
    ["Done when", finding.acceptance.join("\n")],
    ["Against it", finding.counterArgument],
    ["Verdict", finding.reason],
    ["Filed as", filing?.issue],
  ];

  return (
    <article className="card stack finding-pane" aria-label={visible(finding.title)}>
      <h2>{visible(finding.title)}</h2>
      <p className="row wrap small muted">
        <Badge tone="warning">{audit.isMock ? "Mock" : "Found by reading the code"}</Badge>
        <Fate finding={finding} />
        {visible(facts.filter(Boolean).join(" · "))}
      </p>
      <Code finding={finding} />
      <dl className="facts">
        {parts.flatMap(([name, text]) =>
          text
            ? [
                <dt key={name}>{name}</dt>,
                <dd key={`${name} text`} className="lines">
                  {visibleLines(text)}
                </dd>,
              ]
            : [],
        )}
      </dl>
      <div className="row wrap">
        {isOwner && isOpen(finding) && (
          <button
            className="button"
            onClick={() => {
              onMarking();
              setReason("");
            }}
          >
            Not a risk
          </button>
        )}
        {isOwner && notARisk !== null && (
          <button className="button" onClick={() => mark(null)}>
            Take the mark back
          </button>
        )}
        {filing?.draftId && <a href={href(inboxRoute(filing.draftId))}>Open its draft →</a>}
      </div>
      {reason === null ? (
        marking.error && <ErrorNotice error={marking.error} />
      ) : (
        <FormDialog
          title="Not a risk"
          action="Mark it"
          formKey={formKey}
          isReady={reason.trim() !== "" && !marking.isPending}
          error={marking.error}
          onSubmit={() => mark(reason)}
          onClose={() => setReason(null)}
        >
          <TextField
            label="Why not?"
            help="Later audits of this clone show your reason, while the code stays the same."
            input={{ "data-autofocus": true }}
            value={reason}
            onChange={setReason}
          />
        </FormDialog>
      )}
    </article>
  );
}

function Code({ finding: { places, excerpt } }: { finding: AuditFinding }) {
  const [first] = places;
  if (!first) return null;
  const isCited = (line: number) => line >= first.line && line <= first.endLine;
  return (
    <div className="excerpt">
      <p className="excerpt-head small">
        {places.map(({ path, line }) => `${visible(path)}:${line}`).join(", ")}
      </p>
      {excerpt.map((line) => (
        <CodeLine key={line.new} line={line} marked={isCited(line.new ?? 0)} />
      ))}
    </div>
  );
}
