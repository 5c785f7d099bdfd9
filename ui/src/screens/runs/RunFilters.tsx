import { useState } from "react";
import { Icon } from "../../components/Icon";
import type { Dot, RunStatus } from "../../generated/api";
import { visible } from "../../lib/format";
import { go, redirect } from "../../shell/navigation";
import { RUN_STATUSES, type ListRoute } from "../../shell/routes";

export const SEARCH_ID = "run-search";

const STATUS_LABELS: Record<RunStatus, string> = {
  failure: "Failed",
  success: "Passed",
  neutral: "Neutral",
  active: "Queued or running",
  stopped: "Stopped",
};

/** The filters live in the address, so that Back returns to them. */
export function RunFilters({ route, dots }: { route: ListRoute; dots: Dot[] }) {
  // The address follows a key a moment later. Until then, the field holds what was typed.
  const [ahead, setAhead] = useState<string | null>(null);
  const search = route.search ?? "";
  if (ahead === search) setAhead(null);
  const dotOptions = dots.map((dot): [string, string] => [dot.id, visible(dot.name)]);
  if (route.dotId && dots.every(({ id }) => id !== route.dotId)) {
    dotOptions.push([route.dotId, "A deleted dot"]);
  }

  return (
    <div className="run-filters" role="search" aria-label="Runs">
      <div className="search-field">
        <Icon name="search" className="muted" />
        <input
          id={SEARCH_ID}
          className="input"
          type="search"
          aria-label="Search runs"
          placeholder="Search by title, branch or result"
          spellCheck={false}
          value={ahead ?? search}
          onChange={({ target: { value } }) => {
            setAhead(value);
            redirect({ ...route, page: 1, search: value });
          }}
        />
      </div>
      {route.screen === "runs" && dotOptions.length > 0 && (
        <Filter
          label="Dot"
          any="All dots"
          options={dotOptions}
          value={route.dotId}
          onChange={(dotId) => go({ ...route, page: 1, dotId })}
        />
      )}
      <Filter
        label="Status"
        any="Any status"
        options={RUN_STATUSES.map((status) => [status, STATUS_LABELS[status]])}
        value={route.status}
        onChange={(status) => go({ ...route, page: 1, status })}
      />
    </div>
  );
}

interface FilterProps<Value> {
  label: string;
  /** The words for no filter. */
  any: string;
  options: [Value, string][];
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

function Filter<Value extends string>({
  label,
  any,
  options,
  value,
  onChange,
}: FilterProps<Value>) {
  return (
    <div className="select">
      <select
        className="input"
        aria-label={label}
        value={value ?? ""}
        onChange={(event) => onChange(options.find(([id]) => id === event.target.value)?.[0])}
      >
        <option value="">{any}</option>
        {options.map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <Icon name="down" />
    </div>
  );
}
