import { useState, type ReactNode } from "react";
import { number } from "../lib/format";

const MORE_AT_ONCE = 500;

interface Props<Item> {
  items: Item[];
  /** How many show at first. */
  first: number;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** A list that stays quick to draw and to read, however many items a large change gives it. */
export function LongList<Item>({ items, first, className = "rows padded", children }: Props<Item>) {
  const [shown, setShown] = useState(first);
  const left = items.length - shown;
  return (
    <ul className={className}>
      {items.slice(0, shown).map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {left > 0 && (
        <li className="show-more">
          <button className="button" onClick={() => setShown(shown + MORE_AT_ONCE)}>
            Show {number(Math.min(left, MORE_AT_ONCE))} more
            {left > MORE_AT_ONCE && ` of ${number(left)}`}
          </button>
        </li>
      )}
    </ul>
  );
}
