import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { Icon } from "../../../components/Icon";
import { ErrorNotice } from "../../../components/States";
import type { Artifact, Side } from "../../../generated/api";
import { capitalize, fileSize, visible } from "../../../lib/format";
import { useScreenshot } from "../../../lib/queries";
import { isDesktop, revealArtifact } from "../../../platform";
import "./artifacts.css";

export const SIDES: Record<Side, string> = { old: "Before the change", new: "With the change" };

interface Props {
  runId: string;
  artifact: Artifact;
}

export function ArtifactFigure({ runId, artifact }: Props) {
  const { id, kind, side, fileName, bytes } = artifact;
  const reveal = useMutation({ mutationFn: () => revealArtifact({ runId, artifactId: id }) });
  return (
    <figure className={`artifact ${kind}`}>
      {kind === "screenshot" && <Screenshot runId={runId} artifact={artifact} />}
      <figcaption className="row">
        <div className="grow small">
          <p className="artifact-name truncate">
            {kind !== "screenshot" && `${capitalize(kind)}: `}
            {visible(fileName)}
          </p>
          <p className="muted truncate">
            {SIDES[side]} · {fileSize(bytes)}
          </p>
        </div>
        {isDesktop && (
          <button className="button" onClick={() => reveal.mutate()}>
            <Icon name="folder" />
            Show in folder
          </button>
        )}
      </figcaption>
      {reveal.error && <ErrorNotice error={reveal.error} />}
    </figure>
  );
}

function Screenshot({ runId, artifact }: Props) {
  const { data, error } = useScreenshot(runId, artifact.id);
  const dialog = useRef<HTMLDialogElement>(null);
  if (error) return <ErrorNotice error={error} />;
  if (!data) return <div className="picture" />;
  const picture = <img src={data} alt={`${SIDES[artifact.side]}: ${visible(artifact.title)}`} />;
  return (
    <>
      <button className="picture" title="Enlarge" onClick={() => dialog.current?.showModal()}>
        {picture}
      </button>
      <dialog ref={dialog} className="enlarged" aria-label={visible(artifact.title)}>
        <form method="dialog" className="card-head">
          <h2>{visible(artifact.title)}</h2>
          <button className="button">Close</button>
        </form>
        {picture}
      </dialog>
    </>
  );
}
