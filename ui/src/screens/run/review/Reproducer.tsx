import { CopyButton } from "../../../components/CopyButton";
import type { Reproducer } from "../../../generated/api";
import { visible, visibleLines } from "../../../lib/format";

export function ReproducerSource({ reproducer }: { reproducer: Reproducer | null }) {
  if (!reproducer) return null;
  const { fileName, command, source } = reproducer;
  return (
    <details>
      <summary className="muted">Reproducer</summary>
      <p className="muted small">
        Save it as <code>{visible(fileName)}</code> in the repo’s root, and run{" "}
        <code>{visible(command.join(" "))}</code>.
      </p>
      <pre className="output" tabIndex={0}>
        {visibleLines(source)}
      </pre>
    </details>
  );
}

export function CopyReproducer({ reproducer }: { reproducer: Reproducer | null }) {
  return reproducer && <CopyButton label="Copy reproducer" text={reproducer.source} />;
}
