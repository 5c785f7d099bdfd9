import { useState } from "react";
import { CopyButton } from "../../../components/CopyButton";
import type { RunPage } from "../../../generated/api";
import { Preview } from "./Preview";

export function CommentTab({ page }: { page: RunPage }) {
  const [showMarkdown, setShowMarkdown] = useState(false);
  const { comment } = page.run;
  return (
    <section className="rows comment">
      <header className="row comment-head">
        <span className="grow">
          <strong>localdost</strong>{" "}
          <span className="muted">as it would read on a pull request</span>
        </span>
        <button className="button" onClick={() => setShowMarkdown(!showMarkdown)}>
          {showMarkdown ? "Show preview" : "Show Markdown"}
        </button>
        <CopyButton label="Copy" text={comment} />
      </header>
      <Preview
        html={page.commentHtml}
        of={{ runId: page.run.runId }}
        source={showMarkdown ? comment : undefined}
      />
    </section>
  );
}
