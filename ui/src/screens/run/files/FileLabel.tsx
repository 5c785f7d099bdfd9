import { Badge } from "../../../components/Badge";
import { LineCounts } from "../../../components/LineCounts";
import type { ReviewedFile } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { marksOf } from "./fileFacts";

export function FileLabel({ file }: { file: ReviewedFile }) {
  const path = visible(file.path);
  const nameStart = path.lastIndexOf("/") + 1;
  const before =
    (file.oldPath === null ? "" : `${visible(file.oldPath)} → `) + path.slice(0, nameStart);
  return (
    <>
      <span className="file-path" title={before + path.slice(nameStart)}>
        <span className="muted truncate">{before}</span>
        <span className="file-name truncate">{path.slice(nameStart)}</span>
      </span>
      {marksOf(file).map(({ label, tone }) => (
        <Badge key={label} tone={tone}>
          {label}
        </Badge>
      ))}
      <LineCounts added={file.added} removed={file.removed} />
    </>
  );
}
