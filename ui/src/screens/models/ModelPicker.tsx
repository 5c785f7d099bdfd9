import { SelectField, TextField } from "../dots/dialog/fields";
import { BACK_ENDS, type Kind, type ModelField, type ModelForm } from "./choice";
import "./models.css";

interface Props {
  value: ModelForm;
  onChange: (value: ModelForm) => void;
  problem: (field: ModelField) => string | undefined;
}

const KINDS = Object.entries(BACK_ENDS).map(([kind, { label }]) => ({
  value: kind as Kind,
  label,
}));

export function ModelPicker({ value, onChange, problem }: Props) {
  const { help, name, usualUrl } = BACK_ENDS[value.kind];
  const set = (part: Partial<ModelForm>) => onChange({ ...value, ...part });
  return (
    <div className="model-picker">
      <SelectField
        label="Model back end"
        help={help}
        options={KINDS}
        value={value.kind}
        // One back end's address must not get the key of the next.
        onChange={(kind) => onChange({ kind, name: "", url: "", contextTokens: "" })}
      />
      {name && (
        <TextField
          label={name.label}
          optional={name.optional}
          input={{ placeholder: name.example }}
          problem={problem("modelName")}
          value={value.name}
          onChange={(name) => set({ name })}
        />
      )}
      {usualUrl && (
        <TextField
          label="Server address"
          optional
          input={{ placeholder: usualUrl }}
          problem={problem("modelUrl")}
          value={value.url}
          onChange={(url) => set({ url })}
        />
      )}
      {name && (
        <TextField
          label="Context, in tokens"
          optional
          help="For a back end that cannot tell."
          input={{ inputMode: "numeric" }}
          problem={problem("contextTokens")}
          value={value.contextTokens}
          onChange={(contextTokens) => set({ contextTokens })}
        />
      )}
    </div>
  );
}
