import { useId, type InputHTMLAttributes, type ReactNode } from "react";
import { Icon } from "../../../components/Icon";

interface FieldProps<Value> {
  label: string;
  help?: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
}

export interface TextProps extends FieldProps<string> {
  optional?: boolean;
  problem?: string;
  input?: InputHTMLAttributes<HTMLInputElement> & { "data-autofocus"?: boolean };
  /** Goes beside the input. */
  children?: ReactNode;
}

export function TextField({ label, help, problem, value, onChange, ...props }: TextProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>
        {label} {props.optional && <span className="muted">(optional)</span>}
      </label>
      <div className="row">
        <input
          id={id}
          className="input"
          autoComplete="off"
          spellCheck={false}
          aria-invalid={problem !== undefined}
          aria-describedby={`${id}-note`}
          value={value}
          onChange={(event) => onChange(event.target.value)}
          {...props.input}
        />
        {props.children}
      </div>
      <p
        id={`${id}-note`}
        className={`small ${problem ? "tone-danger" : "muted"}`}
        aria-live="polite"
      >
        {problem ?? help}
      </p>
    </div>
  );
}

export function SelectField<Value extends string>(
  props: FieldProps<Value> & { options: { value: Value; label: string }[]; problem?: string },
) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      <div className="select">
        <select
          id={id}
          className="input"
          aria-invalid={props.problem !== undefined}
          aria-describedby={`${id}-note`}
          value={props.value}
          onChange={(event) => props.onChange(event.target.value as Value)}
        >
          {props.options.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <Icon name="down" />
      </div>
      <p id={`${id}-note`} className={`small ${props.problem ? "tone-danger" : "muted"}`}>
        {props.problem ?? props.help}
      </p>
    </div>
  );
}

/** A checkbox, or with `group` one of several radio buttons. */
export function Tick({
  label,
  help,
  value,
  onChange,
  group,
}: FieldProps<boolean> & { group?: string }) {
  const id = useId();
  return (
    <div className="tick">
      <input
        id={id}
        type={group ? "radio" : "checkbox"}
        name={group}
        aria-describedby={`${id}-note`}
        checked={value}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      <p id={`${id}-note`} className="muted small">
        {help}
      </p>
    </div>
  );
}
