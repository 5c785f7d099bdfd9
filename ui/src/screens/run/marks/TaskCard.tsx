import { useRef, type KeyboardEvent } from "react";
import { Badge } from "../../../components/Badge";
import { ErrorNotice } from "../../../components/States";
import { visible } from "../../../lib/format";
import { KeyButton } from "../KeyButton";
import { Card, Steps } from "../parts";
import { BY_HAND, useMark, withRemovals } from "./context";
import { EarlierMarks } from "./EarlierMarks";
import { DraftLinks, MarkNote } from "./findings";
import { PastedScreenshot, usePastedScreenshot } from "./PastedScreenshot";
import { RemarkForm } from "./RemarkForm";
import { cardKey, useRemarkForm } from "./remarks";
import type { Task } from "./tasks";

const RESULTS = [
  { verdict: "pass", key: "P", name: "Pass", said: "Passed", tone: "success", ask: "Note" },
  { verdict: "fail", key: "F", name: "Fail", said: "Failed", tone: "danger", ask: "What happened" },
  {
    verdict: "blocked",
    key: "B",
    name: "Blocked",
    said: "Blocked",
    tone: "neutral",
    ask: "What is in the way",
  },
] as const;
type Result = (typeof RESULTS)[number];

export function TaskCard({ runId, task }: { runId: string; task: Task }) {
  const card = useRef<HTMLElement>(null);
  const { mark, mayMark, error, set, undo } = useMark(runId, task.id, BY_HAND);
  const form = useRemarkForm(runId, cardKey("task", task.id));
  const writing = RESULTS.find(({ verdict }) => verdict === form.unsaved?.verdict);
  const result = RESULTS.find(({ verdict }) => verdict === mark?.verdict);
  const holds = mark && !mark.tryAgain ? mark : undefined;
  const keptScreenshot = usePastedScreenshot(mark?.screenshot).data;
  // The form for a repeated result starts with what was recorded, also after "Try again".
  const kept =
    writing === result ? { note: mark?.note ?? undefined, screenshot: keptScreenshot } : undefined;

  // The control that had the focus is about to go.
  const close = () => {
    form.close();
    card.current?.focus({ preventScroll: true });
  };
  const choose = (chosen: Result) => {
    if (chosen.verdict !== "pass") form.open(chosen.verdict, task.title);
    else if (holds?.verdict !== "pass") set("pass", {}, close);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const chosen = RESULTS.find(({ key }) => key === event.key.toUpperCase());
    if (!chosen || writing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) choose(chosen);
  };

  const badges = (
    <>
      {task.onPurpose && <Badge>On purpose</Badge>}
      {mark?.tryAgain && <Badge tone="warning">Try again</Badge>}
      {holds && result && <Badge tone={result.tone}>{result.said}</Badge>}
    </>
  );
  return (
    <Card ref={card} title={task.title} badges={badges} onKeyDown={mayMark ? onKeyDown : undefined}>
      {holds && !writing ? (
        <details>
          <summary className="muted">Steps</summary>
          <Instructions task={task} />
        </details>
      ) : (
        <Instructions task={task} />
      )}
      {mark && result && !writing && <MarkNote mark={mark} said={result.said} />}
      {mark?.screenshot && !writing && <PastedScreenshot id={mark.screenshot} />}
      {mark && !writing && <EarlierMarks marks={mark.earlier} />}
      {writing ? (
        <RemarkForm
          form={form}
          label={writing.ask}
          action={writing.verdict === "fail" && writing !== result ? "Draft a defect" : "Save"}
          takesScreenshot
          kept={kept}
          onSave={(remark) => set(writing.verdict, withRemovals(remark, kept), close)}
          onCancel={close}
        />
      ) : (
        <div className="card-actions">
          {mayMark &&
            !holds &&
            RESULTS.map((each) => (
              <KeyButton key={each.key} shortcut={each.key} onPress={() => choose(each)}>
                {each.name}
              </KeyButton>
            ))}
          <DraftLinks runId={runId} id={task.id} />
          {mayMark && holds && result && (
            <span className="row">
              {holds.fromPush === null && (
                <KeyButton onPress={() => form.open(result.verdict, task.title)}>
                  {holds.note || holds.screenshot ? "Edit the note" : "Add a note"}
                </KeyButton>
              )}
              <KeyButton
                onPress={() => {
                  undo();
                  close();
                }}
              >
                Undo
              </KeyButton>
            </span>
          )}
        </div>
      )}
      {error && <ErrorNotice error={error} />}
    </Card>
  );
}

function Instructions({ task }: { task: Task }) {
  const labelled = (label: string, text: string | null) =>
    text && (
      <p>
        <span className="muted">{label}:</span> {visible(text)}
      </p>
    );
  return (
    <div className="stack">
      {labelled("Start at", task.startAt)}
      <Steps steps={task.steps} />
      {labelled("Test data", task.testData)}
      {labelled("Expected", task.expected)}
    </div>
  );
}
