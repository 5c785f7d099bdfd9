import { Badge } from "../../../components/Badge";
import { LongList } from "../../../components/LongList";
import type { Adoption, Ci, CiJob } from "../../../generated/api";
import { capitalize, number, visible } from "../../../lib/format";
import type { Tone } from "../../../lib/tone";
import { Card } from "../parts";
import { Section } from "../Section";

const TONES: Partial<Record<string, Tone>> = {
  success: "success",
  failure: "danger",
  timed_out: "danger",
};

export function CiJobs({ ci: { jobs, unread, waiting } }: { ci: Ci }) {
  if (jobs.length === 0 && unread === null) return null;
  return (
    <Section title="Tests in CI">
      {unread && <p className="card muted">{visible(unread)}</p>}
      {waiting.length > 0 && (
        <p className="card muted">
          Not run, as a CI job was still running: {visible(waiting.join("; "))}. Check again once it
          ends.
        </p>
      )}
      {jobs.length > 0 && (
        <LongList items={jobs} first={6} className="cards stack">
          {(job) => <Job job={job} />}
        </LongList>
      )}
    </Section>
  );
}

function Job({ job }: { job: CiJob }) {
  const { name, url, conclusion, failures, note } = job;
  const counts = (["passed", "failed", "skipped"] as const)
    .filter((outcome) => job[outcome] > 0)
    .map((outcome) => `${number(job[outcome])} ${outcome}`);
  const badge = (
    <Badge tone={conclusion === null ? "warning" : TONES[conclusion]}>
      {visible(capitalize((conclusion ?? "still running").replaceAll("_", " ")))}
    </Badge>
  );
  return (
    <Card title={name} badges={badge}>
      {counts.length > 0 && <p>{counts.join(", ")}</p>}
      {failures.map((title, index) => (
        <p key={index} className="small tone-danger">
          Failed: {visible(title)}
        </p>
      ))}
      {note && <p className="muted small">{visible(note)}</p>}
      {conclusion && !note && counts.length === 0 && (
        <p className="muted small">It printed no test line.</p>
      )}
      {url && <Outside url={url}>Open the job</Outside>}
    </Card>
  );
}

export function Adopted({ adoption }: { adoption: Adoption | null }) {
  if (adoption === null) return null;
  return (
    <Section title="Where the tests ran">
      <div className="card stack">
        <p>
          These results come from{" "}
          {adoption.from === "file" ? <code>{visible(adoption.name)}</code> : "GitHub Actions"}.
          localdost did not run these tests again.
        </p>
        {adoption.from === "workflow" && (
          <Outside url={adoption.url}>Open the workflow run</Outside>
        )}
      </div>
    </Section>
  );
}

function Outside({ url, children }: { url: string; children: string }) {
  return (
    <a className="small" href={url} target="_blank" rel="noreferrer">
      {children} →
    </a>
  );
}
