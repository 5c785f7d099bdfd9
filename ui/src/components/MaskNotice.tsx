import { visibleLines } from "../lib/format";
import { useMaskedLines } from "../lib/unsaved";
import { Icon } from "./Icon";

/** Tells the writer of a form what will be masked. `formKey` is its key in `useUnsaved`. */
export function MaskNotice({ formKey }: { formKey: string }) {
  const lines = useMaskedLines(formKey);
  if (lines.length === 0) return null;
  return (
    <div className="notice tone-warning mask-notice" role="status">
      <Icon name="warning" />
      <div>
        <strong>Part of this looks like a secret, so it will be masked:</strong>
        <p className="notice-text lines">{visibleLines(lines.join("\n"))}</p>
      </div>
    </div>
  );
}
