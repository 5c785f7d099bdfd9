import type { ReactNode } from "react";
import { Icon } from "../../components/Icon";
import "./controls.css";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  children: ReactNode;
}

/** A `select` as small as a button. */
export function Picker({ label, value, onChange, children }: Props) {
  return (
    <span className="picker">
      <select
        className="input"
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      >
        {children}
      </select>
      <Icon name="down" />
    </span>
  );
}
