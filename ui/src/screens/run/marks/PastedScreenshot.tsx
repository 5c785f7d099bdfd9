import { skipToken, useQuery } from "@tanstack/react-query";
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
  if (!data) return <p className="muted small">Loading the screenshot…</p>;
  return <Shot address={data} />;
}

export function Shot({ address }: { address: string }) {
  return (
    <div className="pasted">
      <img src={address} alt="The tester's screenshot" />
    </div>
  );
}
