import { useLayoutEffect, useRef, useState, type ReactNode } from "react";

const SPARE_ROWS = 20;

interface Props<Item> {
  label: string;
  className: string;
  items: Item[];
  rowHeight: number;
  /** With more rows than this, it scrolls. */
  rowsInView: number;
  /** Stays at the end as rows are added, unless the reader has scrolled away. */
  follow?: boolean;
  children: (item: Item) => ReactNode;
}

/** Rows of one height. Only those near the view are drawn, so there may be any number. */
export function ScrollRows<Item>(props: Props<Item>) {
  const { items, rowHeight, rowsInView, follow } = props;
  const box = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const [topRow, setTopRow] = useState(0);
  useLayoutEffect(() => {
    if (follow && atEnd.current && box.current) box.current.scrollTop = box.current.scrollHeight;
  }, [follow, items.length]);

  const from = Math.max(0, Math.min(topRow, items.length - rowsInView) - SPARE_ROWS);
  return (
    <div
      ref={box}
      className={`scroll-rows ${props.className}`}
      role="group"
      aria-label={props.label}
      tabIndex={0}
      style={{ maxHeight: rowsInView * rowHeight }}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < rowHeight;
        setTopRow(Math.floor(scrollTop / rowHeight));
      }}
    >
      <ul style={{ height: items.length * rowHeight, paddingTop: from * rowHeight }}>
        {items.slice(from, from + rowsInView + 2 * SPARE_ROWS).map((item, offset) => (
          <li key={from + offset} style={{ height: rowHeight }}>
            {props.children(item)}
          </li>
        ))}
      </ul>
    </div>
  );
}
