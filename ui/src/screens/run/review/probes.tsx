import { LongList } from "../../../components/LongList";
import type { Probes } from "../../../generated/api";
import { count, visible } from "../../../lib/format";
import { Section, Sentences } from "../Section";

export function ProbeLists({ probes: { probed, notProbed, notes } }: { probes: Probes }) {
  return (
    <>
      <Section title="Probed" size={probed.length}>
        <LongList items={probed} first={4}>
          {(part) => (
            <>
              <Name name={part.function} path={part.path} />
              <p className="muted">{count(part.calls, "call")} reached its changed lines.</p>
            </>
          )}
        </LongList>
      </Section>
      <Section title="Not probed" size={notProbed.length}>
        <LongList items={notProbed} first={4}>
          {(part) => (
            <>
              <Name name={part.function} path={part.path} />
              <p className="muted">{visible(part.reason)}</p>
            </>
          )}
        </LongList>
      </Section>
      <Sentences title="About the probes" items={notes} />
    </>
  );
}

function Name({ name, path }: { name: string | null; path: string }) {
  return (
    <p>
      {name !== null && (
        <>
          <code>{visible(name)}</code> in{" "}
        </>
      )}
      <code>{visible(path)}</code>
    </p>
  );
}
