import type { IssueLink } from "../../generated/api";
import { visible } from "../../lib/format";

/** A tracker gave the address, so only a web address becomes a link. */
export function IssueAnchor({ issue: { key, url } }: { issue: IssueLink }) {
  if (!/^https?:\/\//.test(url)) return visible(key);
  return (
    <a className="issue-link" href={url} target="_blank" rel="noreferrer">
      {visible(key)}
    </a>
  );
}
