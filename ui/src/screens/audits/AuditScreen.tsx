import { Notice } from "../../components/Notice";
import { ErrorNotice, ErrorState, LoadingState, Spinner } from "../../components/States";
import { TabStrip } from "../../components/TabStrip";
import type { AuditPage } from "../../generated/api";
import { visible, withoutFlags } from "../../lib/format";
import { go } from "../../shell/navigation";
import { auditRoute, type AuditRoute, type AuditTab } from "../../shell/routes";
import { Rendered } from "../run/comment/Preview";
import { Sentences } from "../run/Section";
import { AuditHeader } from "./AuditHeader";
import "./audits.css";
import { isOpen } from "./filters";
import { Findings } from "./Findings";
import { Fixes } from "./Fixes";
import { Hotspots } from "./Hotspots";
import { Lanes } from "./Lanes";
import { PauseCard } from "./PauseCard";
import { useAudit } from "./queries";
import { WiringMap } from "./WiringMap";
import { standingOf } from "./words";

export function AuditScreen({ route, isOwner }: { route: AuditRoute; isOwner: boolean }) {
  const { data: page, error, refetch } = useAudit(route.runId);
  if (!page) {
    if (!error) return <LoadingState>Opening the audit…</LoadingState>;
    const retry = () => void refetch();
    return <ErrorState title="This audit did not open" error={error} onRetry={retry} />;
  }
  const { audit } = page;
  const tabs = tabsOf(page);
  const tab = tabs.find((it) => it.tab === route.tab)?.tab ?? firstTab(page);
  const { tone } = standingOf(audit);

  return (
    <div className="audit">
      <AuditHeader page={page} isOwner={isOwner} />
      {error && <ErrorNotice error={error} />}
      {audit.state === "running" ? (
        <p className="notice tone-neutral row" role="status">
          <Spinner /> {audit.isMock && "Mock model. "}
          {audit.lanes.length === 0 ? "Reading the code and its history…" : "It is running."}
        </p>
      ) : (
        !audit.pause && <Notice tone={tone} title={visible(withoutFlags(audit.headline))} />
      )}
      {audit.pause && (
        <PauseCard key={audit.pause.id} runId={audit.runId} pause={audit.pause} isOwner={isOwner} />
      )}
      <Sentences title="Why it is incomplete" items={audit.incomplete} />
      <Sentences title="Notes" items={audit.notes} />
      <TabStrip
        label="Parts of the audit"
        tabs={tabs}
        current={tab}
        view={tab}
        onOpen={(to) => go(auditRoute(audit.runId, to))}
      >
        {tab === "findings" && (
          <Findings
            key={audit.state}
            audit={audit}
            laneLabels={page.laneLabels}
            route={route}
            isOwner={isOwner}
          />
        )}
        {tab === "lanes" && <Lanes audit={audit} />}
        {tab === "hotspots" && <Hotspots audit={audit} />}
        {tab === "wiring" && <WiringMap wiring={audit.wiring} />}
        {tab === "fixes" && <Fixes audit={audit} isOwner={isOwner} />}
        {tab === "report" && <Rendered html={page.reportHtml} />}
      </TabStrip>
    </div>
  );
}

function tabsOf({ audit, reportHtml }: AuditPage) {
  const open = audit.findings.filter(isOpen).length;
  // A 0 would read as a clean result.
  const size = audit.isIncomplete && open === 0 ? undefined : open;
  const all: { tab: AuditTab; label: string; size?: number; shows: boolean }[] = [
    { tab: "findings", label: "Findings", size, shows: audit.model !== null },
    { tab: "lanes", label: "Lanes", shows: audit.model !== null },
    { tab: "hotspots", label: "Hotspots", shows: true },
    { tab: "wiring", label: "Wiring", shows: audit.wiring.length > 0 },
    { tab: "fixes", label: "Fixes", size: audit.fixes.length, shows: audit.fixes.length > 0 },
    { tab: "report", label: "Report", shows: reportHtml !== "" },
  ];
  return all.filter(({ shows }) => shows);
}

function firstTab({ audit }: AuditPage): AuditTab {
  if (audit.model === null) return "hotspots";
  const hasResult = (audit.state === "done" && !audit.isIncomplete) || audit.findings.length > 0;
  return hasResult && audit.state !== "running" ? "findings" : "lanes";
}
