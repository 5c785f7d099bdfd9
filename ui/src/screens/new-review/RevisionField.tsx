import { useState } from "react";
import { Icon } from "../../components/Icon";
import { visible } from "../../lib/format";

/** No branch has an empty name. */
const OTHER = "";

interface Props {
  id: string;
  label: string;
  help: string;
  names: string[];
  value: string;
  onChange: (revision: string) => void;
}

/** One of the repo's branches, or any revision typed by hand. */
export function RevisionField({ id, label, help, names, value, onChange }: Props) {
  const [choseOther, setChoseOther] = useState(false);
  const other = choseOther || !names.includes(value);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="select">
        <select
          id={id}
          className="input"
          value={other ? OTHER : value}
          onChange={(event) => {
            setChoseOther(event.target.value === OTHER);
            onChange(event.target.value);
          }}
        >
          {names.map((name) => (
            <option key={name} value={name}>
              {visible(name)}
            </option>
          ))}
          <option value={OTHER}>Another revision…</option>
        </select>
        <Icon name="down" />
      </div>
      {other && (
        <input
          id={`${id}-revision`}
          className="input"
          aria-label={`${label}: revision`}
          placeholder="A commit, a tag or HEAD~3"
          required
          spellCheck={false}
          value={value}
          onChange={(event) => {
            setChoseOther(true);
            onChange(event.target.value);
          }}
        />
      )}
      <p className="muted small">{help}</p>
    </div>
  );
}
