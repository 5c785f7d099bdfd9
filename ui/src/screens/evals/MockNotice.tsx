import { Notice } from "../../components/Notice";

export function MockNotice() {
  return (
    <Notice tone="warning" title="Mock answers.">
      They are canned, so this result checks the plumbing and says nothing of quality.
    </Notice>
  );
}
