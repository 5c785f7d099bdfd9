import { useMemo } from "react";
import { Icon } from "../../../components/Icon";
import { EmptyState } from "../../../components/States";
import type { Run } from "../../../generated/api";
import { count, number, visible } from "../../../lib/format";
import { go } from "../../../shell/navigation";
import { href, runRoute, type RunRoute } from "../../../shell/routes";
import { AreaGroup } from "./AreaGroup";
import "./files.css";
import { RawDiff } from "./RawDiff";

export function FilesTab({ run, route }: { run: Run; route: RunRoute }) {
  const { area, file, raw, line, side } = route;
  const groups = useMemo(
    () =>
      run.areas
        .filter(({ name }) => area === undefined || name === area)
        .map((group) => ({
          area: group,
          files: run.files.filter(
            (each) => each.area === group.name && (file === undefined || each.path === file),
          ),
        })),
    [run, area, file],
  );
  const inView = useMemo(() => groups.flatMap(({ files }) => files), [groups]);

  if (run.files.length === 0) {
    return (
      <EmptyState icon="folder" title="No file changed">
        <p className="muted">The two sides of this change are the same.</p>
      </EmptyState>
    );
  }
  const all = runRoute(run.runId, "files");
  const filter = file ?? area;
  const total = count(run.files.length, "file");
  return (
    <>
      <div className="row toolbar">
        <span className="muted nowrap" role="status">
          {filter === undefined ? total : `${number(inView.length)} of ${total}`}
        </span>
        {filter !== undefined && (
          <a
            className="filter"
            href={href({ ...all, raw, area: file === undefined ? undefined : area })}
          >
            <span className="truncate">{visible(filter)}</span>
            <Icon name="close" label="Remove this filter" />
          </a>
        )}
        <span className="grow" />
        <button className="button" onClick={() => go({ ...all, area, raw: !raw })}>
          {raw ? "File list" : "Raw diff"}
        </button>
      </div>
      {inView.length === 0 ? (
        <EmptyState icon="search" title="No changed file matches this filter">
          <a href={href(all)}>Show all files</a>
        </EmptyState>
      ) : raw ? (
        <RawDiff
          key={href(route)}
          runId={run.runId}
          files={inView}
          coverage={run.coverage}
          mark={line && side ? { line, side } : undefined}
        />
      ) : (
        <div className="stack" key={area}>
          {groups.map((group) => (
            <AreaGroup key={group.area.name} route={route} {...group} />
          ))}
        </div>
      )}
    </>
  );
}
