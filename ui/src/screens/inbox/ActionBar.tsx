import type { Draft } from "../../generated/api";
import { count, number } from "../../lib/format";
import { KeyButton } from "../run/KeyButton";
import { KINDS } from "./drafts";

/** Those that are possible just now. `clear` is there while drafts are selected. */
export type Actions = Partial<Record<"approve" | "edit" | "reject" | "undo" | "clear", () => void>>;

interface Props {
  targets: Draft[];
  actions: Actions;
  busy: boolean;
}

export function ActionBar({ targets, actions, busy }: Props) {
  const { approve, edit, reject, undo, clear } = actions;
  const untrusted = clear ? targets.filter(({ kind }) => kind === "run_untrusted").length : 0;
  const [only] = targets;
  const size = clear ? ` ${number(targets.length)}` : "";
  const approval =
    only?.state === "failed"
      ? `Send${size} again`
      : only && !clear
        ? KINDS[only.kind].approve
        : clear
          ? `Approve${size}`
          : "Try now";
  return (
    <div className="action-bar row wrap" role="group" aria-label="Decide" aria-busy={busy}>
      {approve && (
        <KeyButton shortcut="A" className="primary" onPress={() => busy || approve()}>
          {approval}
        </KeyButton>
      )}
      {edit && (
        <KeyButton shortcut="E" onPress={edit}>
          Edit
        </KeyButton>
      )}
      {reject && (
        <KeyButton shortcut="R" onPress={reject}>
          Reject{size}
        </KeyButton>
      )}
      {undo && (
        <KeyButton shortcut="Z" onPress={undo}>
          Take the decision back
        </KeyButton>
      )}
      {clear && (
        <KeyButton shortcut="Escape" onPress={clear}>
          Select none
        </KeyButton>
      )}
      {untrusted > 0 ? (
        <span className="tone-warning small">
          This runs the untrusted code of {count(untrusted, "change")}.
        </span>
      ) : (
        <span className="key-hints muted small">J and K move · X selects · Z undoes</span>
      )}
    </div>
  );
}
