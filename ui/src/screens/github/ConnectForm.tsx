import { useId, useState } from "react";
import { Segmented } from "../../components/Segmented";
import { ErrorNotice, Spinner } from "../../components/States";
import type { GithubStatus } from "../../generated/api";
import { TextField } from "../dots/dialog/fields";
import { useGithubChange } from "./queries";

type Mode = "token" | "app";

const MODES: { value: Mode; label: string }[] = [
  { value: "token", label: "Token" },
  { value: "app", label: "GitHub App" },
];
const ABOUT: Record<Mode, string> = {
  token: "Comments come from you, and the result is a commit status.",
  app: "Comments come from the App, and the result is a check that marks lines.",
};
const KEPT = "Left empty, the saved one stays.";

export function ConnectForm({ before, onDone }: { before?: GithubStatus; onDone: () => void }) {
  const [mode, setMode] = useState<Mode>(before?.appId ? "app" : "token");
  const [form, setForm] = useState({
    server: before?.server ?? "https://github.com",
    apiUrl: before?.apiUrl ?? "",
    appId: String(before?.appId ?? ""),
    token: "",
    privateKey: "",
    webhookSecret: "",
  });
  const field = (name: keyof typeof form) => ({
    value: form[name],
    onChange: (value: string) => setForm((last) => ({ ...last, [name]: value })),
  });
  const [submitted, setSubmitted] = useState(false);
  const lacksId = mode === "app" && !/^\d{1,15}$/.test(form.appId.trim());
  const connect = useGithubChange("connectGithub");
  const keyId = useId();

  const submit = () => {
    setSubmitted(true);
    if (lacksId || connect.isPending) return;
    const { server, apiUrl, webhookSecret } = form;
    const signIn =
      mode === "app"
        ? { appId: Number(form.appId), secret: form.privateKey }
        : { secret: form.token };
    connect.mutate({ server, apiUrl, webhookSecret, ...signIn }, { onSuccess: onDone });
  };
  return (
    <form
      className="github-form"
      aria-label="Connect GitHub"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div className="row wrap">
        <Segmented label="Sign in with" options={MODES} value={mode} onChange={setMode} />
        <p className="muted small">{ABOUT[mode]}</p>
      </div>
      <div className="github-pair">
        <TextField
          label="Server"
          help="Or your Enterprise Server's address."
          input={{ readOnly: before !== undefined }}
          {...field("server")}
        />
        <TextField
          label="API address"
          optional
          help="Only if it is not in the usual place."
          {...field("apiUrl")}
        />
      </div>
      {mode === "token" ? (
        <TextField
          label="Token"
          help={`It needs to read Contents, and to write Pull requests and Commit statuses. ${before ? KEPT : ""}`}
          input={{ type: "password", autoFocus: true }}
          {...field("token")}
        />
      ) : (
        <>
          <TextField
            label="App ID"
            help="The App needs to read Contents, and to write Pull requests and Checks."
            problem={submitted && lacksId ? "Give the number on the App's page." : undefined}
            input={{ inputMode: "numeric" }}
            {...field("appId")}
          />
          <div className="field">
            <label htmlFor={keyId}>Private key</label>
            <textarea
              id={keyId}
              className="input"
              rows={3}
              autoComplete="off"
              spellCheck={false}
              value={form.privateKey}
              onChange={(event) => field("privateKey").onChange(event.target.value)}
            />
            <p className="muted small">All of the App's .pem file. {before && KEPT}</p>
          </div>
        </>
      )}
      <TextField
        label="Webhook secret"
        optional
        help="For a localdost serve that GitHub can reach. Dots poll either way."
        input={{ type: "password" }}
        {...field("webhookSecret")}
      />
      {connect.error && <ErrorNotice error={connect.error} />}
      <div className="row wrap">
        <span className="grow muted small">Secrets go to the system keyring.</span>
        <button type="button" className="button" onClick={onDone}>
          Cancel
        </button>
        <button className="button primary" aria-disabled={connect.isPending}>
          {connect.isPending && <Spinner />}
          {before ? "Save" : "Connect"}
        </button>
      </div>
    </form>
  );
}
