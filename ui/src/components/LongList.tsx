import { useState, type ReactNode } from "react";
import { number } from "../lib/format";

const MORE_AT_ONCE = 500;

interface Props<Item> {
  items: Item[];
  /** How many show at first. */
  first: number;
  className?: string;
  /** What an item is known by while the list changes. Default: its `id`, or else all of it. */
  keyOf?: (item: Item) => string | number;
  children: (item: Item) => ReactNode;
}

function idOrContent(item: unknown): string {
  const hasId = typeof item === "object" && item !== null && "id" in item;
  return JSON.stringify(hasId ? item.id : item);
}

/** A list that stays quick to draw and to read, however many items a large change gives it. */
export function LongList<Item>(props: Props<Item>) {
  const { items, first, className = "rows padded", keyOf = idOrContent, children } = props;
  const [more, setMore] = useState(0);
  const left = items.length - first - more;
  const timesSeen = new Map<string | number, number>();
  const uniqueKey = (item: Item) => {
    const key = keyOf(item);
    const times = timesSeen.get(key) ?? 0;
    timesSeen.set(key, times + 1);
    return `${times} ${key}`;
  };
  return (
    <ul className={className}>
      {items.slice(0, first + more).map((item) => (
        <li key={uniqueKey(item)}>{children(item)}</li>
      ))}
      {left > 0 && (
        <li className="show-more">
          <button className="button" onClick={() => setMore(more + MORE_AT_ONCE)}>
            Show {number(Math.min(left, MORE_AT_ONCE))} more
            {left > MORE_AT_ONCE && ` of ${number(left)}`}
          </button>
        </li>
      )}
    </ul>
  );
}
