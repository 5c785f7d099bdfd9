import { Badge } from "../../../components/Badge";
import { LongList } from "../../../components/LongList";
import type { Run, SuiteRun } from "../../../generated/api";
import {
  capitalize,
  count,
  duration,
  visible,
  visibleLines,
  withoutFlags,
} from "../../../lib/format";
import { Card, Fact } from "../parts";
import { Section } from "../Section";

export function Suites({ suites }: { suites: SuiteRun[] }) {
  return (
    <Section title="What ran, and why" size={suites.length} aside="">
      <LongList items={suites} first={6} className="cards stack">
        {(suite) => <Suite suite={suite} />}
      </LongList>
    </Section>
  );
}

function Suite({ suite }: { suite: SuiteRun }) {
  const { notRun, ms, wholeBecause, selected, filesNotSelected, leftOut, notes } = suite;
  const aside =
    notRun === null ? (
      ms > 0 && <span className="muted small nowrap">{duration(ms)}</span>
    ) : (
      <Badge tone="warning">Did not run</Badge>
    );
  return (
    <Card title={suite.name} badges={aside}>
      {notRun && <p className="lines">{visibleLines(withoutFlags(notRun))}</p>}
      {leftOut.map((reason, index) => (
        <p key={index} className="notice lines tone-warning">
          {visibleLines(withoutFlags(reason))}
        </p>
      ))}
      {wholeBecause && <p>Every test was asked for. {visible(wholeBecause)}</p>}
      {filesNotSelected > 0 && (
        <p>This quick run left out {count(filesNotSelected, "test file")}.</p>
      )}
      {selected.length > 0 && (
        <LongList items={selected} first={5} className="cards stack">
          {({ file, reason }) => (
            <>
              <code>{visible(file)}</code>
              <p className="muted small">{visible(reason)}</p>
            </>
          )}
        </LongList>
      )}
      {notes.map((note, index) => (
        <p key={index} className="muted small">
          {visible(note)}
        </p>
      ))}
    </Card>
  );
}

export function Conditions({ run: { sandbox, testOptions } }: { run: Run }) {
  if (sandbox === null) return null;
  const unsandboxed = sandbox === "no sandbox";
  const { allowNetwork, appUrl } = testOptions;
  return (
    <Section title="Where the tests ran">
      <dl className="card facts">
        <Fact label="Sandbox">
          {unsandboxed ? <Badge tone="warning">{capitalize(sandbox)}</Badge> : sandbox}
        </Fact>
        <Fact label="Network">
          {unsandboxed || allowNetwork ? "Allowed" : appUrl ? "For browser tests only" : "Off"}
        </Fact>
        <Fact label="Environment">{appUrl && visible(appUrl)}</Fact>
      </dl>
    </Section>
  );
}
