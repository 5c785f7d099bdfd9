import type { ReactNode } from "react";

interface Props {
  page: number;
  isLast: boolean;
  onTurn: (page: number) => void;
  children: ReactNode;
}

/** Nothing when there is only one page. */
export function Pager({ page, isLast, onTurn, children }: Props) {
  if (page === 1 && isLast) return null;
  // A button that is `disabled` while it has the focus would lose it.
  const turn = (label: string, to: number, possible: boolean) => (
    <button className="button" aria-disabled={!possible} onClick={() => possible && onTurn(to)}>
      {label}
    </button>
  );
  return (
    <nav className="row" aria-label="Pages">
      <span className="grow muted small">{children}</span>
      {turn("Newer", page - 1, page > 1)}
      {turn("Older", page + 1, !isLast)}
    </nav>
  );
}
