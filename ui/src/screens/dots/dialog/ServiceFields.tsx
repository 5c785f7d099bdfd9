// The settings of Jira and Linear, with the choices that the service itself offers.
import type { UseQueryResult } from "@tanstack/react-query";
import { ErrorNotice, LoadingState } from "../../../components/States";
import type { Choice, TrackerChoices, TrackerService } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { ConnectForm } from "../../trackers/ConnectForm";
import { SERVICE_NAMES, useChoices, useTrackerConnections } from "../../trackers/queries";
import { SelectField, TextField } from "./fields";
import type { StageProps } from "./form";
import { NO_JIRA } from "./trackerForm";

export function ServiceFields({ service, ...props }: StageProps & { service: TrackerService }) {
  const { data, error } = useTrackerConnections();
  if (error) return <ErrorNotice error={error} />;
  if (!data) return <LoadingState>Reading the connections…</LoadingState>;
  const urls = data.filter((each) => each.service === service).map(({ url }) => url);
  if (urls.length === 0) {
    return (
      <>
        <p className={props.problem("trackerKey") ? "tone-danger" : "muted"}>
          {SERVICE_NAMES[service]} is not connected yet. All dots share the connection.
        </p>
        <ConnectForm key={service} service={service} />
      </>
    );
  }
  return service === "jira" ? <JiraFields sites={urls} {...props} /> : <LinearFields {...props} />;
}

function JiraFields({ sites, form, change, problem }: StageProps & { sites: string[] }) {
  const jira = { ...form.jira, site: form.jira.site || (sites[0] ?? "") };
  const { site, project, issueType, fields } = jira;
  const base = { kind: "jira" as const, ...NO_JIRA, site, labels: [] };
  const ofSite = useChoices(base);
  const ofProject = useChoices({ ...base, project, issueType });
  const set = (part: Partial<typeof jira>) => change({ jira: { ...jira, ...part } });
  const types = ofProject.data?.issueTypes ?? [];
  const usual = types.some(({ value }) => value === "Bug") ? "Bug" : "";
  return (
    <>
      {sites.some((each) => each !== site) && (
        <Pick
          label="Site"
          choices={sites.map((value) => ({ value, label: value }))}
          value={site}
          onChange={(site) => set({ ...NO_JIRA, site })}
        />
      )}
      <div className="field-grid">
        <Pick
          label="Project"
          choices={ofSite.data?.projects}
          problem={problem("trackerKey")}
          value={project}
          onChange={(project) => set({ ...NO_JIRA, site, project })}
        />
        {project && (
          <Pick
            label="Issue type"
            choices={types}
            value={issueType ?? usual}
            onChange={(type) => set({ issueType: type || null, fields: {} })}
          />
        )}
      </div>
      <Asking query={ofProject} />
      {ofProject.data?.requiredFields.map(({ id, name, choices }) => {
        // The terminal may have set it by its name.
        const key = name in fields ? name : id;
        const field = {
          label: visible(name),
          help: "This project requires it. Each defect gets the same value.",
          value: fields[key] ?? "",
          onChange: (value: string) => set({ fields: { ...fields, [key]: value } }),
        };
        return choices.length > 0 ? (
          <Pick key={id} choices={choices} {...field} />
        ) : (
          <TextField key={id} {...field} />
        );
      })}
    </>
  );
}

function LinearFields({ form: { linear }, change, problem }: StageProps) {
  const base = { kind: "linear" as const, team: "", projectName: null, labels: [] };
  const ofWorkspace = useChoices(base);
  const ofTeam = useChoices({ ...base, team: linear.team });
  return (
    <>
      <div className="field-grid">
        <Pick
          label="Team"
          choices={ofWorkspace.data?.teams}
          problem={problem("trackerKey")}
          value={linear.team}
          onChange={(team) => change({ linear: { team, projectName: null } })}
        />
        {linear.team && (
          <Pick
            label="Project"
            empty="No project"
            choices={ofTeam.data?.projects}
            value={linear.projectName ?? ""}
            onChange={(name) => change({ linear: { ...linear, projectName: name || null } })}
          />
        )}
      </div>
      <Asking query={ofTeam} />
    </>
  );
}

function Asking({
  query: { error, isFetching, refetch },
}: {
  query: UseQueryResult<TrackerChoices>;
}) {
  if (isFetching)
    return (
      <p className="muted small" role="status">
        Asking the service…
      </p>
    );
  return (
    error && (
      <div className="row">
        <div className="grow">
          <ErrorNotice error={error} />
        </div>
        <button type="button" className="button" onClick={() => void refetch()}>
          Try again
        </button>
      </div>
    )
  );
}

interface PickProps {
  label: string;
  help?: string;
  problem?: string;
  empty?: string;
  choices?: Choice[];
  value: string;
  onChange: (value: string) => void;
}

/** A stored value stays on offer, even when the service does not list it. */
function Pick({ choices = [], empty = "Choose…", ...props }: PickProps) {
  const { value } = props;
  const isListed = value === "" || choices.some((choice) => choice.value === value);
  const all = [
    { value: "", label: empty },
    ...choices,
    ...(isListed ? [] : [{ value, label: value }]),
  ];
  return (
    <SelectField
      {...props}
      options={all.map((choice) => ({ ...choice, label: visible(choice.label) }))}
    />
  );
}
