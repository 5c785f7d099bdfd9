import { useState } from "react";
import { Icon } from "../../../components/Icon";
import { LineCounts } from "../../../components/LineCounts";
import { LongList } from "../../../components/LongList";
import type { Area, ReviewedFile } from "../../../generated/api";
import { count, visible } from "../../../lib/format";
import { href, type RunRoute } from "../../../shell/routes";
import { FileLabel } from "./FileLabel";

interface Props {
  route: RunRoute;
  area: Area;
  files: ReviewedFile[];
}

export function AreaGroup({ route, area, files }: Props) {
  const [open, setOpen] = useState(route.area === area.name);
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  return (
    <section className="rows area-group">
      <h2>
        <button className="row group-head" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={open ? "down" : "right"} className="muted" />
          <span className="truncate">{visible(area.name)}</span>
          <span className="group-count grow muted nowrap">{count(files.length, "file")}</span>
          <LineCounts added={sum("added")} removed={sum("removed")} />
        </button>
      </h2>
      {open && (
        <LongList items={files} first={200} className="group-files">
          {(file) => (
            <a className="row file-row" href={href({ ...route, raw: true, file: file.path })}>
              <FileLabel file={file} />
            </a>
          )}
        </LongList>
      )}
    </section>
  );
}
