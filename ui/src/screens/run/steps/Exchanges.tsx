import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Badge } from "../../../components/Badge";
import { CopyButton } from "../../../components/CopyButton";
import { LongList } from "../../../components/LongList";
import { ErrorNotice, Spinner } from "../../../components/States";
import type { ExchangeRow, Tokens } from "../../../generated/api";
import { duration, fileSize, number, visible, visibleLines } from "../../../lib/format";
import { call } from "../../../platform";
import { Section } from "../Section";
import "./steps.css";

const POLL_MS = 1000;

/** What the run sent to its model, and what came back. A text loads when its row is opened. */
export function Exchanges({ runId, growing }: { runId: string; growing: boolean }) {
  const { data: rows = [], error } = useQuery({
    queryKey: ["exchanges", runId, growing],
    queryFn: () => call("listExchanges", { runId }),
    refetchInterval: growing && POLL_MS,
    placeholderData: keepPreviousData,
  });
  if (error) return <ErrorNotice error={error} />;
  const total = {
    input: rows.reduce((sum, { tokens }) => sum + tokens.input, 0),
    output: rows.reduce((sum, { tokens }) => sum + tokens.output, 0),
    estimated: rows.some(({ tokens }) => tokens.estimated),
  };
  const spent = rows.every(({ cached }) => cached) ? "all from the cache" : cost(total);
  return (
    <Section title="Model requests" size={rows.length} aside={`${number(rows.length)} · ${spent}`}>
      <LongList items={rows} first={30} keyOf={({ number }) => number}>
        {(row) => <Row runId={runId} row={row} />}
      </LongList>
    </Section>
  );
}

function cost({ input, output, estimated }: Tokens): string {
  return `${estimated ? "about " : ""}${number(input)} tokens in, ${number(output)} out`;
}

function Row({ runId, row }: { runId: string; row: ExchangeRow }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="exchange" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{visible(row.label)}</strong> {row.attempt > 1 && <Badge>Try {row.attempt}</Badge>}{" "}
        {row.cached && <Badge>From the cache</Badge>}
        {row.fault !== null && <Badge tone="danger">Not used</Badge>}
        <span className="exchange-note muted small">
          {row.cached ? "Nothing was sent." : `${cost(row.tokens)} · ${duration(row.ms)}`}
        </span>
        {row.fault !== null && <span className="exchange-note small">{visible(row.fault)}</span>}
      </summary>
      {open && <Texts runId={runId} number={row.number} />}
    </details>
  );
}

function Texts(exchange: { runId: string; number: number }) {
  const { data, error } = useQuery({
    queryKey: ["exchange", exchange],
    queryFn: () => call("getExchange", exchange),
  });
  if (error) return <ErrorNotice error={error} />;
  if (!data) return <Spinner />;
  return (
    <div className="stack">
      <p className="muted small">
        Model: <code>{visible(data.model)}</code>
      </p>
      <Text title="System text" text={data.system} />
      <Text title="Prompt" text={data.prompt} />
      <Text title="Reply" text={data.reply} />
    </div>
  );
}

function Text({ title, text }: { title: string; text: string }) {
  const size = text === "" ? "empty" : fileSize(new Blob([text]).size);
  return (
    <>
      <div className="row">
        <h3 className="grow">
          {title} <span className="muted small">{size}</span>
        </h3>
        {text !== "" && <CopyButton label={`Copy ${title.toLowerCase()}`} text={text} />}
      </div>
      {text !== "" && (
        <pre className="exchange-text" role="group" aria-label={title} tabIndex={0}>
          {visibleLines(text)}
        </pre>
      )}
    </>
  );
}
