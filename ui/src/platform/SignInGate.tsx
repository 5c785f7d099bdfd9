import { useState, useSyncExternalStore, type ReactNode } from "react";
import { EmptyState } from "../components/States";
import { isDesktop } from "./desktop";
import { isRefused, onRefused } from "./http";
import { saveToken, savedToken, takeTokenFromAddress, tokenInLink } from "./token";

if (!isDesktop) {
  takeTokenFromAddress();
  // A link pasted into an open tab changes only the fragment.
  addEventListener("hashchange", () => takeTokenFromAddress() && location.reload());
}

/** In a browser, shows its children only while the server accepts the token. */
export function SignInGate({ children }: { children: ReactNode }) {
  const refused = useSyncExternalStore(onRefused, isRefused);
  return isDesktop || (!refused && savedToken() !== null) ? children : <SignIn refused={refused} />;
}

function SignIn({ refused }: { refused: boolean }) {
  const [pasted, setPasted] = useState("");
  const token = tokenInLink(pasted) ?? pasted.trim();
  return (
    <main>
      <EmptyState
        icon={refused ? "warning" : "right"}
        tone={refused ? "danger" : "neutral"}
        title={refused ? "This sign-in does not work" : "Sign in to localdost"}
      >
        <p>
          {refused && "Its token is wrong, or has been renewed. "}
          Open one of the links that <code>localdost serve</code> printed, or paste it here.
        </p>
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            saveToken(token);
            location.reload();
          }}
        >
          <input
            className="input"
            type="password"
            aria-label="Sign-in link or token"
            placeholder="Sign-in link or token"
            autoComplete="off"
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
          />
          <button className="button primary" disabled={!/^[!-~]+$/.test(token)}>
            Sign in
          </button>
        </form>
      </EmptyState>
    </main>
  );
}
