import { useState } from "react";
import { Badge } from "../../components/Badge";
import { Notice } from "../../components/Notice";
import type {
  EvalResult,
  ExportedFixtures,
  FixtureFacts,
  FixtureResult,
} from "../../generated/api";
import { count, visible } from "../../lib/format";
import { href, type EvalsRoute } from "../../shell/routes";
import { Section } from "../run/Section";
import { ExportDialog } from "./ExportDialog";

interface Props {
  route: EvalsRoute;
  fixtures: FixtureFacts[];
  result: EvalResult | undefined;
  isOwner: boolean;
}

export const isOwn = (name: string) => name.startsWith("own/");

/** The user's own first, then those that fail. */
export function FixtureList({ route, fixtures, result, isOwner }: Props) {
  const [isExporting, setExporting] = useState(false);
  const [exported, setExported] = useState<ExportedFixtures>();
  const scored = new Map(result?.fixtures.map((it) => [it.name, it]));
  const all = new Map([...scored, ...fixtures.map((it) => [it.name, it] as const)]);
  const fails = (name: string) => scored.get(name)?.runs.some((run) => !run.passed) ?? false;
  const rank = ({ name }: FixtureFacts) => 2 * Number(isOwn(name)) + Number(fails(name));
  const sorted = [...all.values()].sort((a, b) => rank(b) - rank(a));
  const passing = [...scored.keys()].filter((name) => !fails(name)).length;
  const button = isOwner && fixtures.some((it) => isOwn(it.name)) && (
    <button className="button" onClick={() => setExporting(true)}>
      Export your fixtures…
    </button>
  );
  const isMeasured = result && !result.isMock && !result.modelFailure;
  const aside = isMeasured ? `${passing} of ${scored.size} pass` : String(all.size);

  return (
    <Section title="Fixtures" aside={aside} action={button}>
      {exported && (
        <Notice tone={exported.kept.length > 0 ? "warning" : "success"}>
          Wrote {count(exported.written.length, "fixture")} to {visible(exported.folder)}.
          {exported.kept.map((name) => ` ${visible(name)} differs there, and was left alone.`)}
        </Notice>
      )}
      <ul className="rows">
        {sorted.map(({ name, title }) => (
          <li key={name}>
            <a className="row wrap fixture-row" href={href({ ...route, fixture: name })}>
              <span className="grow">
                <strong>{visible(name)}</strong> <span className="muted">{visible(title)}</span>
              </span>
              {result && <Outcome scored={scored.get(name)} isMock={result.isMock} />}
            </a>
          </li>
        ))}
      </ul>
      {isExporting && (
        <ExportDialog
          onDone={(done) => {
            setExported(done);
            setExporting(false);
          }}
          onClose={() => setExporting(false)}
        />
      )}
    </Section>
  );
}

function Outcome({ scored, isMock }: { scored: FixtureResult | undefined; isMock: boolean }) {
  if (!scored) return <Badge>Not run</Badge>;
  if (isMock) return <Badge>Mock</Badge>;
  const failed = scored.runs.filter((run) => !run.passed);
  const often =
    scored.runs.length > 1 ? ` (failed ${failed.length} of ${scored.runs.length} runs)` : "";
  return failed[0] ? (
    <Badge tone="danger">{failed[0].outcome + often}</Badge>
  ) : (
    <Badge tone="success">Passed</Badge>
  );
}
