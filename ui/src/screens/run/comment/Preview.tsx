import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useMemo, useRef } from "react";
import { call, type Input } from "../../../platform";
import "./comment.css";

const KINDS: Partial<Record<string, string>> = { "+": "added", "-": "removed" };

interface Props {
  /** As the back end sanitised it. It shows until GitHub's own arrives, if that ever does. */
  html: string;
  of: Input<"getPreview">;
  /** With it, this Markdown shows in place of the HTML. */
  source?: string;
}

export function Preview({ html, of, source }: Props) {
  const { data: githubs } = useQuery({
    // An edit to a draft changes its HTML and not its id.
    queryKey: ["preview", of, html],
    queryFn: () => call("getPreview", of),
  });
  if (source !== undefined) return <pre className="comment-source">{source}</pre>;
  return <Rendered html={githubs ?? html} />;
}

export function Rendered({ html }: { html: string }) {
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
