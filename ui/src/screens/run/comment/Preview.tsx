import { useLayoutEffect, useMemo, useRef } from "react";
import "./comment.css";

const KINDS: Partial<Record<string, string>> = { "+": "added", "-": "removed" };

/** `html` is as the back end sanitised it. With `source`, that Markdown shows in its place. */
export function Preview({ html, source }: { html: string; source?: string }) {
  if (source !== undefined) return <pre className="comment-source">{source}</pre>;
  return <Rendered html={html} />;
}

function Rendered({ html }: { html: string }) {
  const box = useRef<HTMLDivElement>(null);
  // With a new object React would write the HTML again, and close what the reader had opened.
  const content = useMemo(() => ({ __html: html }), [html]);
  useLayoutEffect(() => {
    box.current?.querySelectorAll(".language-diff").forEach(colour);
    box.current?.querySelectorAll("input").forEach(labelCheckbox);
  }, [html]);
  return <div ref={box} className="markdown" dangerouslySetInnerHTML={content} />;
}

/** Markdown gives a task's checkbox no label. */
function labelCheckbox(checkbox: Element): void {
  checkbox.setAttribute("aria-label", checkbox.parentElement?.textContent.trim() ?? "Done");
}

function colour(diff: Element): void {
  const span = (line: string) =>
    Object.assign(document.createElement("span"), {
      className: KINDS[line.charAt(0)] ?? "",
      textContent: line,
    });
  diff.replaceChildren(...(diff.textContent.match(/[^\n]*\n|[^\n]+/g) ?? []).map(span));
}
