import { Component, type ReactNode } from "react";
import { ErrorState } from "../components/States";

interface State {
  error: Error | null;
}

/** A fault in one screen shows as an error, and leaves the sidebar working. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <ErrorState
        title="This page could not be drawn"
        error={error}
        onRetry={() => this.setState({ error: null })}
      />
    );
  }
}
