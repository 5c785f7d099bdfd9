import { useState } from "react";
import { Ago } from "../../components/Ago";
import { Badge } from "../../components/Badge";
import { Icon } from "../../components/Icon";
import { Notice } from "../../components/Notice";
import { ErrorNotice } from "../../components/States";
import type { Candidate } from "../../generated/api";
import { number, visible, visibleLines } from "../../lib/format";
import { useUnsaved } from "../../lib/unsaved";
import { EVALS, href, runRoute } from "../../shell/routes";
import { TextField } from "../dots/dialog/fields";
import { Card, Fact } from "../run/parts";
import { Section } from "../run/Section";
import { HunkView } from "./HunkView";
import { MISSED_BUG_KEY, MissedBugDialog } from "./MissedBugDialog";
import { useEvalChange } from "./queries";
import { narrowed, placeOf, placesOfHunk } from "./results";

export function Candidates({ candidates, isOwner }: { candidates: Candidate[]; isOwner: boolean }) {
  const [missedBug, setMissedBug] = useUnsaved<string>(MISSED_BUG_KEY);
  const [made, setMade] = useState<string>();
  const add = isOwner && (
    <button className="button" onClick={() => setMissedBug("")}>
      <Icon name="plus" />
      Add a missed bug
    </button>
  );
  return (
    <Section title="Candidates" aside={number(candidates.length)} action={add}>
      {made && (
        <Notice tone="success">
          Made <a href={href({ ...EVALS, fixture: made })}>{visible(made)}</a>. The next eval runs
          it.
        </Notice>
      )}
      {candidates.length === 0 && !made && (
        <p className="card muted">
          A risk that a tester marks Not a risk waits here, and so does a bug that no risk led to.
          One click makes it a fixture.
        </p>
      )}
      {candidates.map((it) => (
        <CandidateCard key={it.id} candidate={it} isOwner={isOwner} onMade={setMade} />
      ))}
      {missedBug !== null && <MissedBugDialog onClose={() => setMissedBug(null)} />}
    </Section>
  );
}

interface CardProps {
  candidate: Candidate;
  isOwner: boolean;
  onMade: (name: string) => void;
}

function CandidateCard({ candidate, isOwner, onMade }: CardProps) {
  const { id: candidateId, missed, citations, reason } = candidate;
  const make = useEvalChange("makeFixture", ({ name }) => onMade(name));
  const dismiss = useEvalChange("dismissCandidate");
  const [leftOut, setLeftOut] = useState<number[]>([]);
  const hunks = candidate.diffs.flatMap(({ path, hunks }) => hunks.map((hunk) => ({ path, hunk })));
  const chosen = hunks.filter((_, index) => !leftOut.includes(index));
  const [lines, setLines] = useState("");
  const [words, setWords] = useState(candidate.namedBy.join(", "));
  const namedBy = words.split(",").filter((word) => word.trim() !== "");
  const places =
    citations.length > 0
      ? citations.map(placeOf)
      : chosen.flatMap(({ path, hunk }) => placesOfHunk(path, hunk));
  const at = narrowed(places, lines) ?? [];
  const hasWrongLines = at.length === 0 && places.length > 0;
  const mayChoose = isOwner && citations.length === 0 && hunks.length > 1;
  const choose = (index: number, isChosen: boolean) =>
    setLeftOut(isChosen ? leftOut.filter((it) => it !== index) : [...leftOut, index]);
  const error = make.error ?? dismiss.error;
  const badge = (
    <Badge tone={missed ? "danger" : "warning"}>{missed ? "Missed bug" : "Not a risk"}</Badge>
  );

  return (
    <Card title={candidate.title} badges={badge}>
      <dl className="facts">
        <Fact label="Reason">
          {reason && <span className="lines">{visibleLines(reason)}</span>}
        </Fact>
        <Fact label="From">
          <a href={href(runRoute(candidate.runId))}>{visible(candidate.changeTitle)}</a>
          <span className="muted">
            {` · ${visible(candidate.repoName)} · `}
            <Ago timestamp={candidate.markedAt} />
          </span>
        </Fact>
      </dl>
      {hunks.map(({ path, hunk }, index) => (
        <HunkView key={index} path={path} hunk={hunk} marked={at}>
          {mayChoose && (
            <label className="row nowrap">
              <input
                type="checkbox"
                checked={!leftOut.includes(index)}
                onChange={(event) => choose(index, event.target.checked)}
              />
              The bug may be here
            </label>
          )}
        </HunkView>
      ))}
      {isOwner && missed && (
        <>
          <TextField
            label="Its lines"
            optional
            help="Such as 12, or 12-14. Leave it empty for all the marked lines."
            problem={hasWrongLines ? "Give the numbers of added lines, such as 12-14." : undefined}
            value={lines}
            onChange={setLines}
          />
          <TextField
            label="Words that name it"
            help="With commas between them. A risk on its lines finds it only with one of these."
            value={words}
            onChange={setWords}
          />
        </>
      )}
      {error && <ErrorNotice error={error} />}
      {isOwner && (
        <div className="row wrap">
          <button
            className="button primary"
            disabled={make.isPending || at.length === 0 || (missed && namedBy.length === 0)}
            onClick={() => make.mutate({ candidateId, at, namedBy })}
          >
            {missed ? "Make a must-find fixture" : "Make a must-not-flag fixture"}
          </button>
          <button
            className="button"
            disabled={dismiss.isPending}
            onClick={() => dismiss.mutate({ candidateId })}
          >
            Dismiss
          </button>
        </div>
      )}
    </Card>
  );
}
