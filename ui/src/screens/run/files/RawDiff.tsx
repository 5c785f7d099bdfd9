import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useMemo, useState } from "react";
import { ErrorNotice } from "../../../components/States";
import type { FileCoverage, ReviewedFile } from "../../../generated/api";
import { useDiffs } from "../../../lib/queries";
import type { Mark } from "../CodeLine";
import { CoverageBadge } from "../tests/CoverageBadge";
import { DiffLines } from "./DiffLines";
import { ROW_HEIGHT } from "./diffRows";
import { whyNoLines } from "./fileFacts";
import { FileLabel } from "./FileLabel";

const FILES_PER_REQUEST = 25;
const HEAD_HEIGHT = 38;
const TALL_FILE = 15 * ROW_HEIGHT;

/** Until a file's hunks arrive: its changed lines, with a header and context for one hunk. */
function guessLinesHeight(file: ReviewedFile | undefined): number {
  const changed = file ? file.added + file.removed : 0;
  return (changed === 0 ? 2 : changed + 7) * ROW_HEIGHT;
}

interface Props {
  runId: string;
  files: ReviewedFile[];
  coverage: FileCoverage[];
  mark?: Mark;
}

/** Draws only the files near the view, and fetches each with its neighbours. */
export function RawDiff({ runId, files, coverage, mark }: Props) {
  const [listTop, setListTop] = useState(0);
  const measureTop = useCallback((list: HTMLElement | null) => {
    if (list) setListTop(list.getBoundingClientRect().top + scrollY);
  }, []);
  const virtualizer = useWindowVirtualizer({
    count: files.length,
    estimateSize: (index) => HEAD_HEIGHT + guessLinesHeight(files[index]),
    scrollMargin: listTop,
    gap: 12,
    overscan: 3,
  });
  const batches = useMemo(
    () =>
      Array.from({ length: Math.ceil(files.length / FILES_PER_REQUEST) }, (_, batch) =>
        files
          .slice(batch * FILES_PER_REQUEST, (batch + 1) * FILES_PER_REQUEST)
          .map(({ path }) => path),
      ),
    [files],
  );

  return (
    <div ref={measureTop} className="raw-diff" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ index, start, size }) => {
        const file = files[index];
        const batch = batches[Math.floor(index / FILES_PER_REQUEST)];
        if (!file || !batch) return null;
        return (
          <section
            key={file.path}
            ref={virtualizer.measureElement}
            data-index={index}
            className={size > TALL_FILE ? "diff-file tall" : "diff-file"}
            style={{ top: start - listTop }}
          >
            <FileDiff
              runId={runId}
              file={file}
              batch={batch}
              mark={mark}
              coverage={coverage.find(({ path }) => path === file.path)}
            />
          </section>
        );
      })}
    </div>
  );
}

const FileDiff = memo(function FileDiff(props: {
  runId: string;
  file: ReviewedFile;
  batch: string[];
  coverage?: FileCoverage;
  mark?: Mark;
}) {
  const { file, coverage } = props;
  const { data, error } = useDiffs(props.runId, props.batch);
  const hunks = data?.find(({ path }) => path === file.path)?.hunks;
  return (
    <>
      <h2 className="row diff-head">
        <FileLabel file={file} />
        {coverage && <CoverageBadge coverage={coverage} />}
      </h2>
      {error ? (
        <ErrorNotice error={error} />
      ) : !data ? (
        <p className="diff-note muted" style={{ height: guessLinesHeight(file) }}>
          Loading…
        </p>
      ) : hunks?.length ? (
        <DiffLines hunks={hunks} mark={props.mark} coverage={coverage} />
      ) : (
        <p className="diff-note muted">{whyNoLines(file)}</p>
      )}
    </>
  );
});
