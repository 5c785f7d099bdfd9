import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ErrorNotice } from "../../../components/States";
import { call } from "../../../platform";
import "./marks.css";

export function usePastedScreenshot(screenshotId: string | null | undefined) {
  return useQuery({
    queryKey: ["pastedScreenshot", screenshotId],
    queryFn: screenshotId ? () => call("getPastedScreenshot", { screenshotId }) : skipToken,
  });
}

export function PastedScreenshot({ id }: { id: string }) {
  const { data, error } = usePastedScreenshot(id);
  if (error) return <ErrorNotice error={error} />;
  return <Shot address={data} />;
}

/** Its frame has one height, with or without the picture, so that nothing moves as that loads. */
export function Shot({ address }: { address?: string }) {
  const [isEnlarged, setEnlarged] = useState(false);
  return (
    <button
      type="button"
      className="pasted"
      title="Show it larger"
      aria-pressed={isEnlarged}
      onClick={() => setEnlarged(!isEnlarged)}
    >
      {address ? (
        <img src={address} alt="The tester's screenshot" />
      ) : (
        <span className="muted small">Loading the screenshot…</span>
      )}
    </button>
  );
}
